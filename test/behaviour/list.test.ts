import { describe, expect, it } from 'vitest'
import { failure, openStore, texts } from '../support/store.ts'

it('pages newest first, with no gap or repeat while writes go on', async () => {
  const { owner } = await openStore({ clock: () => new Date('2026-01-01') })
  const memory = owner({ user: 'alice' })
  await memory.rememberAll([
    '1',
    { text: '2', across: ['user'] },
    { text: '3', private: true },
    '4',
  ])
  const first = await memory.list({ limit: 2 })
  await memory.remember('5')
  const second = await memory.list({ limit: 2, cursor: first.cursor })
  expect([texts(first), texts(second)]).toEqual([
    ['4', '3'],
    ['2', '1'],
  ])
  expect(second).not.toHaveProperty('cursor')
  expect(await failure(memory.list({ cursor: 'junk' }), 'INVALID_INPUT')).toMatch(/^cursor: /)
})

it('keeps to the very scope with exactScope, and to what the role may read there', async () => {
  const { owner, agent } = await openStore()
  const alice = { user: 'alice' }
  await owner().remember('wider')
  await owner(alice).rememberAll(['here', { text: 'private', private: true }])
  await owner({ ...alice, project: 'shop' }).remember('narrower')
  expect(texts(await owner(alice).list({ exactScope: true }))).toEqual(['private', 'here'])
  expect(texts(await agent(alice).list({ exactScope: true }))).toEqual(['here'])
  expect(texts(await owner().list({ exactScope: true }))).toEqual(['wider'])
  expect(texts(await owner({ user: 'bob' }).list({ exactScope: true }))).toEqual([])
})

it('ends a page of large memories early', async () => {
  const memory = (await openStore()).owner()
  await memory.rememberAll(Array.from({ length: 40 }, (_, n) => `${n} ${'x'.repeat(250_000)}`))
  const first = await memory.list()
  expect(first.items).toHaveLength(33)
  expect((await memory.list({ cursor: first.cursor })).items).toHaveLength(7)
})

describe.each([
  ['list', (memory, filter) => memory.list(filter)],
  ['recall', (memory, filter) => memory.recall('note', filter)],
])('a filter of %s', (_, find) => {
  it.each([
    [{ kinds: ['goal', 'gotcha'] }, 'ab'],
    [{ kinds: [] }, 'abc'],
    [{ tags: ['x'] }, 'ab'],
    [{ tags: ['x', 'y"%'] }, 'a'],
    [{ tags: ['%'] }, ''],
    [{ metadata: { v: 1 } }, 'a'],
    [{ metadata: { v: '1' } }, 'b'],
    [{ metadata: { v: true } }, 'c'],
    [{ metadata: { 'a.b"': null } }, 'a'],
    [{ metadata: { v: 1, w: 1 } }, ''],
    [{ since: '2026-01-02' }, 'bc'],
    [{ until: '2026-01-02' }, 'a'],
    [{ actor: 'agent' }, 'c'],
    [{ origin: 'user' }, 'ab'],
    [{ thread: 't' }, 'b'],
  ])('%j keeps "%s"', async (filter, kept) => {
    const { owner, agent } = await openStore()
    await owner().rememberAll([
      {
        text: 'note a',
        kind: 'goal',
        tags: ['x', 'y"%'],
        metadata: { v: 1, 'a.b"': null },
        observedAt: '2026-01-01',
      },
      {
        text: 'note b',
        kind: 'gotcha',
        tags: ['x'],
        metadata: { v: '1' },
        observedAt: '2026-01-02',
        thread: 't',
      },
    ])
    await agent().remember({ text: 'note c', metadata: { v: true }, observedAt: '2026-01-03' })
    const found = texts(await find(owner(), filter)).map((text) => text.at(-1))
    expect(found.sort().join('')).toBe(kept)
  })
})
