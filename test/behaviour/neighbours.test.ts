import { expect, it } from 'vitest'
import { openStore, texts } from '../support/store.ts'

const notes = (length, word) =>
  Array.from({ length }, (_, at) => `${word} ${at} on topic${at % 40} and part${at % 7}`)

it.each([
  ['a batch', (memory) => memory.rememberAll(notes(5000, 'second'))],
  ['a deep verification', (memory) => memory.audit.verify({ deep: true })],
  ['person.find', (memory) => memory.person.find('al')],
  ['topics', (memory) => memory.topics()],
])("answers another tenant's recall before %s is done", async (_, call) => {
  const { owner } = await openStore()
  const [heavy, quiet] = [owner({ tenant: 'heavy' }), owner({ tenant: 'quiet' })]
  await heavy.rememberAll(notes(5000, 'first'))
  await quiet.remember('We deploy on Fridays')
  await quiet.recall('deploy')

  const done = call(heavy)
  // As a request does, it arrives in a later turn of the event loop.
  const recalled = new Promise(setImmediate).then(() => quiet.recall('deploy'))
  expect(await Promise.race([done.then(() => 'the heavy call'), recalled.then(texts)])).toEqual([
    'We deploy on Fridays',
  ])
  await done
})
