import { copyFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import {
  bytesOf,
  failure,
  openStore,
  refuseInserts,
  scratchFolder,
  tamper,
  texts,
} from '../support/store.ts'

async function storeWithFeedback() {
  const opened = await openStore()
  const memory = opened.owner({ user: 'alice' })
  const { id } = await memory.remember({ text: 'tea', tags: ['canary'] })
  const bundle = (await memory.recall('tea')).id
  await memory.feedback(bundle, { useful: [id] })
  await opened.store.close()
  return { ...opened, id, bundle, file: join(opened.location, 'learning.db') }
}

it('keeps no byte of an erased memory, also after an old copy of it is put back', async () => {
  const { location, id, file } = await storeWithFeedback()
  const copy = join(scratchFolder(), 'copy')
  copyFileSync(file, copy)
  const { store, owner } = await openStore({ location })
  expect((await owner().forget({ ids: [id] })).scrubbed).toBe(true)
  expect(bytesOf(location)).not.toContain('canary')
  await store.close()

  copyFileSync(copy, file)
  expect(bytesOf(location)).toContain('canary')
  const memory = (await openStore({ location })).owner({ user: 'alice' })
  expect((await memory.learning.get()).signals).toBe(0)
  expect(bytesOf(location)).not.toContain('canary')
})

it('keeps no byte of an erased memory whose feedback was too old to be kept', async () => {
  const { owner, location } = await openStore()
  const memory = owner({ user: 'alice' })
  const [{ id }] = await memory.rememberAll([{ text: 'tea', tags: ['canary'] }, 'green tea'])
  const others = await memory.rememberAll(Array.from({ length: 200 }, (_, n) => `coffee ${n}`))
  for (let round = 0; round < 20; round++)
    await memory.feedback((await memory.recall('tea')).id, { useful: [id] })
  for (let round = 0; round < 25; round++) {
    const bundle = await memory.recall('coffee', { limit: 200, tokens: 99_000 })
    await memory.feedback(bundle.id, { useless: others.map((other) => other.id) })
  }
  expect((await memory.learning.get()).signals).toBe(4000)
  expect((await memory.forget({ ids: [id] })).scrubbed).toBe(true)
  expect(bytesOf(location)).not.toContain('canary')
})

it('can be ruined or deleted without harm to the memories', async () => {
  const { location, id, bundle, file } = await storeWithFeedback()
  writeFileSync(file, 'garbage'.repeat(999))
  const { store, owner } = await openStore({ location })
  const memory = owner({ user: 'alice' })
  expect(await memory.recall('tea')).toMatchObject({ items: [{ id }], degraded: ['learning'] })
  expect(await failure(memory.feedback(bundle, { useful: [id] }), 'UNAVAILABLE')).toContain(
    'deleted',
  )
  expect((await memory.doctor()).checks).toContainEqual(
    expect.objectContaining({ name: 'learning', ok: false }),
  )
  const other = await memory.remember('coffee')
  expect(await memory.forget({ ids: [other.id] })).toMatchObject({ erased: 1, scrubbed: false })
  await store.close()

  rmSync(file)
  const again = await (await openStore({ location })).owner({ user: 'alice' }).recall('tea')
  expect([texts(again), again.degraded]).toEqual([['tea'], []])
})

it('says that an actor is undone, when only dropping its feedback has failed', async () => {
  const { owner, agent, location } = await openStore()
  const { id } = await agent().remember('A lie')
  tamper(location, 'learning.db', 'drop table signals')
  expect(await failure(owner().actors.undo('agent'), 'UNAVAILABLE')).toContain('is undone, but')
  expect((await owner().get(id)).standing).toBe('retracted')
})

it('changes only when the call is in the log, which also tells of a failure after that', async () => {
  const { location, id } = await storeWithFeedback()
  const memory = (await openStore({ location })).owner({ user: 'alice' })
  const bundle = await memory.recall('tea')
  refuseInserts(location, 'audit.db', 'events')
  await failure(memory.feedback(bundle.id, { useful: [id] }), 'UNAVAILABLE')
  await failure(memory.learning.reset(), 'UNAVAILABLE')
  tamper(location, 'audit.db', 'drop trigger broken')
  expect((await memory.learning.get()).signals).toBe(1)

  refuseInserts(location, 'learning.db', 'signals')
  await failure(memory.feedback(bundle.id, { useful: [id] }), 'CORRUPT')
  const { items } = await memory.audit.list({ limit: 2 })
  expect(items.map(({ action, outcome }) => [action, outcome])).toEqual([
    ['feedback', 'CORRUPT'],
    ['feedback', 'ok'],
  ])
})
