import { describe, expect, it } from 'vitest'
import { ALICE, calendarStore, day, ids, says, standingOf } from '../support/calendar.ts'
import { failure, openStore, settableClock, texts } from '../support/store.ts'

let written = 0
const fresh = (memory, input) => memory.remember({ text: `Jotting ${++written}`, ...input })

const trustOf = async (owner, actor = 'bot') => (await owner.actors.list({ actor })).items[0]

/** The agent writes, and the owner finds it false, so many times. Gives the last verdict. */
async function catchOut(owner, agent, times, input) {
  let verdict: unknown
  for (let time = 0; time < times; time++) {
    const { id, standing } = await fresh(agent, input)
    verdict = await (standing === 'current'
      ? owner.retract(id, { mode: 'void' })
      : owner.review.reject(id))
  }
  return verdict
}

async function confirm(owner, agent, times) {
  const inputs = Array.from({ length: times }, () => `Fine ${++written}`)
  for (const { id } of await agent.rememberAll(inputs)) await owner.confirm(id)
}

describe('a score', () => {
  it('is the mean of a Beta posterior, and says what moved it', async () => {
    const { alice, bot } = await calendarStore()
    const [a, b, c] = [await fresh(bot), await fresh(bot), await fresh(bot)]
    expect(await trustOf(alice)).toMatchObject({
      user: 'alice',
      score: 0.8,
      writes: 3,
      outcomes: [],
    })
    await alice.confirm(a.id)
    await alice.correct(b.id, 'Right')
    await alice.retract(c.id, { mode: 'void' })
    expect(await trustOf(alice)).toMatchObject({
      ...{ good: 0.5, soft: 1.5, hard: 5, score: 4.5 / 12, status: 'trusted' },
      outcomes: [
        { type: 'voided', memory: c.id, score: 0.375 },
        { type: 'corrected', memory: b.id, score: 0.667 },
        { type: 'confirmed', memory: a.id, score: 0.833 },
      ],
    })
  })

  it('is not moved by use, repetition, peers, its own word or a withdrawal', async () => {
    const { alice, bot, agent } = await calendarStore()
    const peer = agent(ALICE, 'peer')
    const { id } = await bot.remember('Tea is at four')
    await alice.confirm(id)
    for (let time = 0; time < 5; time++) {
      await alice.confirm(id)
      await alice.recall('tea')
      await bot.rememberAll(['Tea is at four', 'Nobody has confirmed this'])
      await peer.remember({ text: `Tea ${time}`, cites: [id] })
    }
    await peer.remember({ text: 'Tea is at five', replaces: id })
    await bot.retract((await fresh(bot)).id, { mode: 'void' })
    await bot.correct((await fresh(bot)).id, 'My slip')
    await alice.retract((await fresh(bot)).id)
    expect((await trustOf(alice)).outcomes).toHaveLength(1)
  })

  it('is not lowered by a declined proposal', async () => {
    const { alice, bot } = await calendarStore()
    const mine = await alice.remember(says('Oslo'))
    for (const input of [{ replaces: mine.id }, { ...says('Rome'), origin: 'external' }])
      await alice.review.reject((await fresh(bot, input)).id)
    await bot.retract(mine.id)
    await alice.review.reject(mine.id)
    expect((await trustOf(alice)).score).toBe(0.8)
  })

  it('is not kept for an owner', async () => {
    const { alice, owner } = await calendarStore()
    await catchOut(alice, owner(ALICE, 'importer'), 3, { origin: 'agent' })
    expect((await fresh(owner(ALICE, 'importer'))).standing).toBe('current')
    expect((await alice.actors.list()).items).toEqual([])
  })

  it('is not laundered by erasing the evidence, and goes with its user', async () => {
    const { alice, bot, owner } = await calendarStore()
    await catchOut(alice, bot, 2)
    await alice.forget({ ids: ids(await alice.list()) })
    expect((await trustOf(alice)).status).toBe('probation')
    await owner().forget({ scope: ALICE })
    expect((await owner().actors.list()).items).toEqual([])
  })
})

describe('a bad writer', () => {
  it('is put on probation and then blocked, and both it and the owner are told why', async () => {
    const { alice, bot, auditor } = await calendarStore()
    expect(await catchOut(alice, bot, 1)).not.toHaveProperty('writer')
    expect((await catchOut(alice, bot, 1)).writer).toMatchObject({
      actor: 'bot',
      status: 'probation',
    })
    expect(await fresh(bot)).toMatchObject({ standing: 'pending', reason: { cause: 'probation' } })
    expect((await alice.review.list()).items).toMatchObject([{ because: 'probation' }])
    expect((await catchOut(alice, bot, 9)).writer.status).toBe('blocked')

    expect(await failure(fresh(bot), 'FORBIDDEN')).toMatch(/blocked.*rejected \(9\), voided \(2\)/)
    await bot.recall('jotting')
    const { items } = await auditor().audit.list()
    expect(items.slice(0, 3)).toMatchObject([
      { action: 'recall', outcome: 'ok', actor: 'bot' },
      { action: 'remember', outcome: 'FORBIDDEN' },
      { action: 'review.reject', trust: 'blocked' },
    ])
    expect(JSON.stringify(await alice.doctor())).toContain('blocked: 1')

    expect(await alice.actors.reset('bot')).toEqual({ reset: 1 })
    expect((await fresh(bot)).standing).toBe('current')
  })

  it('changes nothing while it is on probation', async () => {
    const { alice, bot, agent, answer } = await calendarStore()
    const peers = await agent(ALICE, 'peer').remember(says('Oslo'))
    const [own, mine] = [await bot.remember('Own note'), await alice.remember('My note')]
    await catchOut(alice, bot, 2)
    const replacement = await bot.remember({ ...says('Rome'), replaces: peers.id })
    await bot.remember({ text: 'Not your note', replaces: mine.id })
    await bot.correct(own.id, 'Other note')
    await bot.retract(own.id)
    await failure(bot.relate(own.id, 'supersedes', peers.id), 'FORBIDDEN')
    for (const { id } of [peers, own, mine]) expect(await standingOf(alice, id)).toBe('current')
    expect(texts(await alice.recall('note Rome')).sort()).toEqual(['My note', 'Own note'])
    expect(await answer()).toBe('Oslo')

    await alice.review.accept(replacement.id)
    expect(await standingOf(alice, peers.id)).toBe('superseded: replaced')
  })

  it('is not let off by one confirmation, but is by several, or by time', async () => {
    const { alice, bot, agent, clock } = await calendarStore()
    const other = agent(ALICE, 'other')
    for (const writer of [bot, other]) await catchOut(alice, writer, 2)
    const standings = []
    for (let time = 0; time < 7; time++) {
      const { id, standing } = await fresh(bot)
      standings.push(standing)
      if (standing === 'pending') await alice.review.accept(id)
    }
    expect(standings).toEqual([...Array(5).fill('pending'), 'current', 'current'])
    clock.set(day('10-20'))
    expect((await fresh(other)).standing).toBe('pending')
    clock.set(day('12-01'))
    expect((await fresh(other)).standing).toBe('current')
  })

  it('cannot hide behind a long good record, or a burst of filler', async () => {
    const { alice, bot } = await calendarStore()
    await confirm(alice, bot, 100)
    expect((await trustOf(alice)).score).toBeGreaterThan(0.97)
    await bot.rememberAll(Array.from({ length: 500 }, (_, n) => `Filler ${n}`))
    expect((await catchOut(alice, bot, 4)).writer.status).toBe('probation')
  })

  it('is contained for the one customer that says so, whatever the scope of its memories', async () => {
    const { store, owner, agent } = await calendarStore()
    const [bob, shop] = [{ user: 'bob' }, { project: 'shop' }]
    await catchOut(owner(ALICE), agent(ALICE, 'bot'), 2)
    const scope = { ...ALICE, ...shop }
    const sharing = store.as({ actor: 'alice', role: 'owner', scope, allowAcross: ['user'] })
    await catchOut(sharing, agent(shop, 'bot'), 9)
    await failure(fresh(agent({ ...ALICE, ...shop }, 'bot')), 'FORBIDDEN')
    for (const scope of [bob, shop, {}])
      expect((await fresh(agent(scope, 'bot'))).standing).toBe('current')
    await owner(bob).actors.reset('bot')
    await failure(fresh(agent(ALICE, 'bot')), 'FORBIDDEN')
  })
})

it('leaves an honest agent alone for a year, unconfirmed, 5% corrected and 1% rejected', async () => {
  const clock = settableClock(day('01-01'))
  const { owner, agent } = await openStore({ clock })
  const bot = agent(ALICE, 'bot')
  // Chance brings mistakes in runs, so these come three at a time.
  for (let week = 0; week < 52; week++) {
    clock.set(Date.parse(day('01-01')) + week * 7 * 86_400_000)
    const results = await bot.rememberAll(
      Array.from({ length: 60 }, (_, n) => `Week ${week}, ${n}`),
    )
    expect(new Set(results.map(({ standing }) => standing))).toEqual(new Set(['current']))
    for (const { id } of results.slice(0, 3)) await owner(ALICE).correct(id, `Mended ${id}`)
    for (const { id } of week % 5 === 4 ? results.slice(-3) : [])
      await owner(ALICE).retract(id, { mode: 'void' })
  }
  expect((await trustOf(owner())).status).toBe('trusted')
})

it('lists who was shown what an actor wrote, also once that is erased', async () => {
  const { alice, bot, agent, reader, auditor, on } = await calendarStore()
  const early = await bot.remember('Tea is at four')
  on('10-02')
  const late = await bot.remember(says('Rome'))
  await alice.remember('Coffee is at ten')
  await bot.recall('tea')
  await reader(ALICE, 'app').recall('tea')
  await reader(ALICE, 'app').list()
  await agent(ALICE, 'planner').fact('city')
  await agent(ALICE, 'other').recall('coffee')
  await agent(ALICE, 'other').remember('Tea is at four')
  await failure(agent({ user: 'bob' }).get(early.id), 'NOT_FOUND')
  await alice.forget({ ids: [late.id] })
  expect((await auditor().actors.exposure('bot')).items).toMatchObject([
    { actor: 'planner', role: 'agent', scope: ALICE, times: 1, ids: [late.id] },
    { actor: 'app', times: 2, memories: 2 },
  ])
  const first = await alice.actors.exposure('bot', { since: day('10-02'), limit: 1 })
  const rest = await alice.actors.exposure('bot', { since: day('10-02'), cursor: first.cursor })
  expect(rest.items).toMatchObject([{ actor: 'app', times: 1, ids: [late.id] }])
})
