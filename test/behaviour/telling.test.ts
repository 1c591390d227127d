import { expect, it } from 'vitest'
import { failure, openStore, settableClock } from '../support/store.ts'

it.each(['accept', 'reject', 'coexist'])(
  'refuses review.%s for a question that has changed',
  async (verdict) => {
    const { owner, agent } = await openStore()
    await owner().remember('We deploy on Tuesdays')
    const { id } = await owner().remember('We deploy on Thursdays')
    const questionOf = async () => (await owner().review.list({ id })).items[0].questionId
    const read = await questionOf()
    await agent().retract(id)
    await failure(owner().review[verdict](id, { questionId: read }), 'CONFLICT')
    await owner().review[verdict](id, { questionId: await questionOf() })
  },
)

it('counts as restored by an undo only what then holds', async () => {
  const { owner, agent } = await openStore()
  const bot = agent({}, 'bot')
  const [first, second] = await agent({}, 'other').rememberAll(['First', 'Second'])
  const between = await bot.remember({ text: 'Between', replaces: first.id })
  await owner().remember({ text: 'Last', replaces: between.id })
  await bot.remember({ text: 'Instead', replaces: second.id })
  expect(await owner().actors.undo('bot')).toMatchObject({
    restored: 1,
    ids: { restored: [second.id] },
  })
  expect((await owner().get(first.id)).standing).toBe('superseded')
})

it('dates the staleness of a dependant from the erasure', async () => {
  const clock = settableClock('2026-01-01')
  const memory = (await openStore({ clock })).owner()
  const [base, { id }] = await memory.rememberAll(['Base', 'Dependant'])
  await memory.relate(id, 'depends_on', base.id)
  clock.set('2026-06-01')
  await memory.forget({ ids: [base.id] })
  expect((await memory.why(id)).history.at(-1)).toMatchObject({
    standing: 'stale',
    at: expect.stringContaining('2026-06-01'),
  })
  expect((await memory.get(id, { knownAt: '2026-03-01' })).standing).toBe('current')
})
