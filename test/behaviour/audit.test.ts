import { expect, it, vi } from 'vitest'
import { Citations } from '../../src/storage/memory/citations.ts'
import { failure, openStore, settableClock } from '../support/store.ts'

async function busyStore() {
  const clock = settableClock('2026-01-01')
  const opened = await openStore({ clock })
  const bot = opened.agent({ user: 'alice' }, 'bot')
  const { id } = await opened.owner({ user: 'alice' }, 'app').remember('likes tea')
  clock.set('2026-01-02')
  const bundle = await bot.recall('tea')
  await failure(bot.forget({ ids: [id] }), 'FORBIDDEN')
  clock.set('2026-01-03')
  await failure(opened.agent({ user: 'bob' }, 'bot').remember(''), 'INVALID_INPUT')
  return { ...opened, id, bundle }
}

it('records writes, reads and refusals in order', async () => {
  const { auditor, owner, id, bundle } = await busyStore()
  expect(await auditor().audit.verify()).toMatchObject({ ok: true, size: 4 })
  const { items } = await auditor().audit.list({ cursor: 'before-5' })
  expect(items.toReversed()).toMatchObject([
    {
      seq: 1,
      action: 'remember',
      outcome: 'ok',
      actor: 'app',
      role: 'owner',
      scope: { user: 'alice' },
      memories: [id],
      commitments: [(await owner().why(id)).commitment],
    },
    { seq: 2, action: 'recall', id: bundle.id, at: '2026-01-02T00:00:00.000Z', memories: [id] },
    { seq: 3, action: 'forget', outcome: 'FORBIDDEN', memories: [id] },
    { seq: 4, action: 'remember', outcome: 'INVALID_INPUT' },
  ])
})

it.each([
  [() => ({ actor: 'bot' }), [4, 3, 2]],
  [() => ({ actor: 'nobody' }), []],
  [() => ({ action: 'remember' }), [4, 1]],
  [(memory) => ({ memory }), [3, 2, 1]],
  [() => ({ refused: true }), [4, 3]],
  [() => ({ since: '2026-01-02', until: '2026-01-03' }), [3, 2]],
  [() => ({ limit: 2, cursor: 'before-4' }), [3, 2]],
])('filters events: %s', async (filter, positions) => {
  const { auditor, id } = await busyStore()
  expect((await auditor().audit.list(filter(id))).items.map(({ seq }) => seq)).toEqual(positions)
})

it('shows a caller only the events within its scope, and gives each tenant its own chain', async () => {
  const { owner } = await busyStore()
  expect((await owner({ user: 'bob' }).audit.list()).items).toMatchObject([{ seq: 4 }])
  expect(await owner({ tenant: 'other' }).audit.verify()).toMatchObject({ ok: true, size: 0 })
})

it('drops the names of an erased user, and still verifies', async () => {
  const { owner, auditor } = await busyStore()
  await owner({ user: 'alice', project: 'p' }, 'alice').list()
  await owner({ user: 'alice' }, 'app').forget({ scope: { user: 'alice' } })
  const { items } = await auditor().audit.list()
  expect(JSON.stringify(items)).not.toContain('alice')
  expect(items.slice(0, 3)).toMatchObject([
    { action: 'forget', actor: 'app', scope: null },
    { action: 'list', actor: null, scope: null },
    { actor: 'bot', scope: { user: 'bob' } },
  ])
  expect((await auditor().audit.verify()).ok).toBe(true)
})

it("keeps the name of an actor that also acted outside an erased namesake's scope", async () => {
  const { owner, auditor } = await openStore()
  await owner({ project: 'payroll' }, 'root').list()
  await owner({ user: 'root' }, 'app').forget({ scope: { user: 'root' } })
  expect((await auditor().audit.list({ action: 'list' })).items).toMatchObject([{ actor: 'root' }])
})

it('counts the inputs that an import was refused among the refusals', async () => {
  const { agent, auditor } = await openStore()
  await agent().rememberEach(['fine', { text: 'x', origin: 'user' }])
  const { items } = await auditor().audit.list({ refused: true })
  expect(items).toMatchObject([{ outcome: 'ok', refused: { FORBIDDEN: 1 } }])
})

it('has no text or query in its chain, and no name', async () => {
  const { owner } = await openStore()
  const memory = owner({ user: 'canary-user' }, 'canary-actor')
  const claims = [{ key: 'canary-key', value: 'canary-value' }]
  const { id } = await memory.remember({ text: 'A canary sings', tags: ['canary-tag'], claims })
  await memory.recall('which canary?')
  await memory.fact('canary-key')
  await memory.forget({ ids: [id] })
  const { items } = await owner().audit.export()
  expect(items.length).toBeGreaterThan(4)
  expect(items.filter((line) => line.includes('canary'))).toEqual([])
})

it('records a call that fails with an error that was not foreseen', async () => {
  const { owner } = await openStore()
  const { id } = await owner().remember('A note')
  const defect = vi.spyOn(Citations.prototype, 'find').mockRejectedValue(new TypeError('A defect'))
  await expect(owner().forget({ ids: [id] })).rejects.toThrow()
  defect.mockRestore()
  const { items } = await owner().audit.list({ action: 'forget' })
  expect(items).toMatchObject([{ outcome: 'UNAVAILABLE' }])
})
