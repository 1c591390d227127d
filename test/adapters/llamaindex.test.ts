import { createMemory } from 'llamaindex'
import { expect, it } from 'vitest'
import { AsknownBlock, AsknownMemory } from '../../src/llamaindex.ts'
import { failure } from '../support/store.ts'
import { modelOf } from './frameworks/llamaindex.ts'
import { Script } from './frameworks/script.ts'
import { localUsers, outage } from './frameworks/users.ts'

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

it('gets a full bundle into a small window', async () => {
  const handle = (await localUsers()).memoryOf('alice')
  await handle.rememberAll(
    [...'abcdefghij'].map((name) => `Parrot ${name}: ${`${name}7 x9 `.repeat(200)}`),
  )
  const memory = new AsknownMemory(handle)
  await memory.add({ role: 'user', content: 'My parrot?' })
  expect((await memory.getLLM(modelOf(new Script(), 8192))).map(({ role }) => role)).toEqual([
    'memory',
    'user',
  ])
})

it('keeps what the host throws for whoever waits', async () => {
  const onError = (error) => {
    throw error
  }
  const memory = new AsknownMemory((await outage()).memoryOf('alice'), { onError })
  await memory.add({ role: 'user', content: 'Hello' })
  await failure(memory.saved(), 'UNAVAILABLE')
})
