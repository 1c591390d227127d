import { createMemory } from 'llamaindex'
import { expect, it } from 'vitest'
import { AsknownBlock, AsknownMemory } from '../../src/llamaindex.ts'
import { localUsers } from './frameworks/users.ts'

const tokenLimit = 2000

it.each([
  [
    'a block',
    (memory) =>
      createMemory({
        tokenLimit,
        memoryBlocks: [new AsknownBlock(memory, { recall: { limit: 1 } })],
      }),
  ],
  [
    'a whole memory',
    (memory) => new AsknownMemory(memory, { recall: { limit: 1 }, settings: { tokenLimit } }),
  ],
])('brings back what has overflowed short-term memory, as %s', async (_, make) => {
  const memory = make((await localUsers()).memoryOf('alice'))
  for (const content of ['My parrot is called Biscuit.', 'and so on '.repeat(600), 'My parrot?'])
    await memory.add({ role: 'user', content })
  expect(await memory.getLLM()).toMatchObject([
    { role: 'memory', content: expect.stringContaining('> My parrot is called Biscuit.') },
    { role: 'user', content: 'My parrot?' },
  ])
})
