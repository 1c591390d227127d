import { describe, expect, it } from 'vitest'
import { LIMITS } from '../../src/model/limits.ts'
import { ALICE, calendarStore, day, says } from '../support/calendar.ts'
import { everything, failure, openStore, texts } from '../support/store.ts'

const [ANN, BEN] = [{ user: 'ann' }, { user: 'ben' }]
const SAID = { ...says('Lyon', { subject: 'office' }), across: ['user'] }

/** Three writers of three users have each said the same, for all users. */
async function saidThrice() {
  const opened = await openStore()
  const writer = (actor, scope) =>
    opened.store.as({ actor, role: 'agent', scope, allowAcross: ['user'] })
  const { id } = await writer('a', ANN).remember({ ...SAID, metadata: { by: 'ann' } })
  for (const [actor, scope] of [
    ['b', BEN],
    ['c', { user: 'cy' }],
  ])
    expect(await writer(actor, scope).remember(SAID)).toMatchObject({ id, outcome: 'duplicate' })
  const told = async (memory = opened.agent()) => {
    const { items, facts } = await memory.recall('city')
    return [items.map(({ actor }) => actor), facts.map(({ value }) => value)]
  }
  return { ...opened, id, told, writer }
}

describe('what several writers have said', () => {
  it('is one memory, however often each repeats it', async () => {
    const { owner, told, writer } = await saidThrice()
    await writer('b', { ...BEN, session: 'later' }).remember({
      ...SAID,
      across: ['user', 'session'],
    })
    expect(await told()).toEqual([['a'], ['Lyon']])
    expect((await owner().list()).items).toHaveLength(1)
    expect((await owner().census()).memories).toBe(1)
    expect(await owner().audit.verify({ deep: true })).toMatchObject({
      ok: true,
      memories: { checked: 3 },
    })
  })

  it.each([
    ['undone', (admin, actor) => admin.actors.undo(actor)],
    ['erased by actor', (admin, actor) => admin.forget({ actor })],
    ['erased with its user', (admin, _, user) => admin.person.erase(user)],
  ])("stays as the next writer's when the first is %s", async (_, remove) => {
    const { owner, agent, told } = await saidThrice()
    await remove(owner(), 'a', 'ann')
    expect(await told()).toEqual([['b'], ['Lyon']])
    expect((await agent().recall('city')).items[0].metadata).toEqual({})
    expect((await agent().remember(SAID)).outcome).toBe('duplicate')
    await remove(owner(), 'b', 'ben')
    expect(await told()).toEqual([['c'], ['Lyon']])
    expect((await owner().audit.verify({ deep: true })).ok).toBe(true)
  })

  it('is unchanged when a later writer goes, and goes with the last', async () => {
    const { owner, told, writer } = await saidThrice()
    await owner().person.erase('ben')
    await owner().actors.undo('c')
    expect(await told()).toEqual([['a'], ['Lyon']])
    expect((await writer('a', ANN).remember(SAID)).outcome).toBe('duplicate')
    await owner().person.erase('ann')
    expect(await told()).toEqual([[], []])
  })

  it('is erased whole by its id', async () => {
    const { owner, id } = await saidThrice()
    expect((await owner().forget({ ids: [id] })).erased).toBe(3)
    expect(
      JSON.stringify(await everything(({ cursor }) => owner().export({ cursor }))),
    ).not.toContain('Lyon')
    await failure(owner().remember(SAID), 'ERASED')
  })

  it("is not erased for the others by one user's handle", async () => {
    const { owner, id, told } = await saidThrice()
    expect((await owner(ANN).forget({ ids: [id] })).erased).toBe(1)
    expect(await told()).toEqual([['b'], ['Lyon']])
  })

  it("stays as the next writer's when the first agent retracts it", async () => {
    const { agent } = await openStore()
    const { id } = await agent(ANN, 'a').remember('Is vegetarian')
    await agent(ANN, 'b').remember('Is vegetarian')
    await agent(ANN, 'a').retract(id)
    expect((await agent(ANN).recall('vegetarian')).items).toMatchObject([{ actor: 'b' }])
  })

  it("is not corrected for the others by one user's handle", async () => {
    const { owner, agent, id } = await saidThrice()
    await owner(ANN).correct(id, 'The city is unknown')
    await owner().person.erase('ann')
    expect((await agent().recall('city')).items).toMatchObject([{ actor: 'b', text: SAID.text }])
  })

  it('does not come back to readers from whom it was moved', async () => {
    const { owner, id, told } = await saidThrice()
    await owner().move(id, { user: 'dee' })
    await owner().person.erase('dee')
    expect(await told()).toEqual([[], []])
  })

  it("gives a later writer's retry the same answer once the first is erased", async () => {
    const { owner, writer } = await saidThrice()
    const save = () => writer('d', { user: 'dee' }).remember({ ...SAID, idempotencyKey: 'once' })
    const first = await save()
    await owner().person.erase('ann')
    expect(await save()).toEqual(first)
  })

  it('lasts under a retention rule for as long as its latest writer has said it', async () => {
    const { alice, bot, agent, on } = await calendarStore()
    await alice.retention.add('short', { days: 10, action: 'erase' })
    await bot.remember('Likes tea')
    on('10-08')
    await agent(ALICE, 'peer').remember('Likes tea')
    await on('10-12').retention.run()
    expect((await alice.list()).items).toMatchObject([{ actor: 'peer' }])
    await on('10-19').retention.run()
    expect(texts(await alice.list())).toEqual([])
  })

  it('does not come back once it was retracted', async () => {
    const { owner, id, told } = await saidThrice()
    await owner().retract(id)
    await owner().person.erase('ann')
    expect(await told()).toEqual([[], []])
  })

  it('is so in an export too', async () => {
    const { owner, told } = await saidThrice()
    const copy = await openStore()
    await copy.owner().import(await everything(({ cursor }) => owner().export({ cursor })))
    expect(await told(copy.agent())).toEqual([['a'], ['Lyon']])
    await copy.owner().actors.undo('a')
    expect(await told(copy.agent())).toEqual([['b'], ['Lyon']])
  })
})

describe("a duplicate's new tags", () => {
  const TEXT = 'Takes insulin every morning'
  const health = { memories: { tags: ['health'] } }

  it('count for filters and for every kind of rule, from then on', async () => {
    const { alice, bot, on } = await calendarStore()
    const { id } = await bot.remember({ text: TEXT, tags: ['routine'] })
    on('10-02')
    expect(await bot.remember({ text: TEXT, tags: ['health'] })).toMatchObject({
      id,
      outcome: 'duplicate',
    })
    expect((await bot.list({ tags: ['health'] })).items).toMatchObject([
      { id, tags: ['routine', 'health'] },
    ])
    expect((await bot.get(id, { knownAt: day('10-01') })).tags).toEqual(['routine'])

    await alice.policy.add('care', {
      effect: 'deny',
      actions: ['read'],
      who: { roles: ['agent'] },
      ...health,
    })
    expect([texts(await bot.recall('insulin')), texts(await bot.list())]).toEqual([[], []])
    await failure(bot.get(id), 'NOT_FOUND')

    await alice.holds.place('case', health)
    await failure(alice.forget({ ids: [id] }), 'FORBIDDEN')
    await alice.holds.release('case')
    await alice.retention.add('short', { days: 1, action: 'erase', ...health })
    await on('10-09').retention.run()
    expect(texts(await alice.list())).toEqual([])
  })

  it("are not all that count: the first writer's cover the duplicate too", async () => {
    const { alice, bot, agent, owner, on } = await calendarStore()
    await bot.remember({ text: TEXT, tags: ['health'] })
    await agent(ALICE, 'peer').remember(TEXT)
    await alice.policy.add('care', { effect: 'deny', actions: ['read'], ...health })
    expect(
      JSON.stringify(await everything(({ cursor }) => owner().export({ cursor }))),
    ).not.toContain(TEXT)
    await alice.policy.remove('care')
    await alice.retention.add('short', { days: 1, action: 'erase', ...health })
    await on('10-09').retention.run()
    expect(texts(await alice.list())).toEqual([])
  })

  it("go with their writer's first memory, when that is erased by its source", async () => {
    const { alice, bot } = await calendarStore()
    await bot.remember({ text: TEXT, ref: 'leak.pdf' })
    await bot.remember({ text: TEXT, tags: ['health'] })
    await alice.forget({ ref: 'leak.pdf' })
    expect(texts(await alice.list())).toEqual([])
  })

  it("do not get the user's own word erased, if an agent gave them", async () => {
    const { alice, bot, on } = await calendarStore()
    await alice.retention.add('short', { days: 1, action: 'erase', ...health })
    const { id } = await alice.remember(TEXT)
    await bot.remember({ text: TEXT, tags: ['health'] })
    await on('10-09').retention.run()
    expect((await alice.list()).items).toMatchObject([{ id, tags: [] }])
  })

  it('make a memory of their own if the first is for other users too, or has no room', async () => {
    const { owner } = await openStore()
    const { id } = await owner().remember(TEXT)
    const full = Array.from({ length: LIMITS.tags }, (_, at) => `tag${at}`)
    const outcomeOf = async (memory, more) =>
      (await memory.remember({ text: TEXT, ...more })).outcome
    expect(await outcomeOf(owner(), { tags: full })).toBe('duplicate')
    expect(await outcomeOf(owner(), { tags: ['more'] })).toBe('stored')
    expect(await outcomeOf(owner(ANN), { tags: ['health'], across: ['user'] })).toBe('stored')
    expect((await owner().get(id)).tags).toEqual(full)
  })

  it('go when their writer is undone, and do not count while that is held back', async () => {
    const { owner, agent } = await openStore()
    const { id } = await owner().remember(TEXT)
    await agent().remember({ text: TEXT, tags: ['spam'] })
    await owner().actors.undo('agent')
    await agent().remember({ text: TEXT, tags: ['later'], propose: true })
    expect(await owner().get(id)).toMatchObject({ tags: [], standing: 'current' })
  })
})
