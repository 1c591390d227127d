import fc from 'fast-check'
import { expect, it } from 'vitest'
import { ALICE, calendarStore, day, says, standingOf } from '../support/calendar.ts'
import { texts } from '../support/store.ts'

it('voids what an actor wrote and what cites it, and restores what it replaced, in one commit', async () => {
  const { alice, bot, agent, on, answer } = await calendarStore()
  const peer = agent(ALICE, 'peer')
  const honest = await peer.remember(says('Oslo'))
  on('10-02')
  const lie = await bot.remember({ ...says('Rome'), replaces: honest.id })
  const derived = await peer.remember({ text: 'Book a city hotel', cites: [lie.id] })
  const counts = { voided: 2, derived: 1, restored: 1 }

  expect(await on('10-03').actors.undo('bot', { dryRun: true })).toMatchObject(counts)
  expect((await alice.fact('city')).value).toBe('Rome')
  const result = await alice.actors.undo('bot')
  expect(result).toMatchObject({
    ...counts,
    ids: { voided: [lie.id, derived.id], restored: [honest.id] },
  })
  expect(texts(await alice.recall('city'))).toEqual(['The city is Oslo'])
  expect([await answer(), await answer({ k: '10-02' })]).toEqual(['Oslo', 'Rome'])
  expect(await alice.actors.undo('bot')).toMatchObject({ voided: 0, restored: 0 })
  const { items } = await alice.audit.list({ action: 'actors.undo', memory: derived.id })
  expect(items).toMatchObject([{ id: result.id, how: 'void' }])
  expect((await alice.actors.list()).items.map(({ score }) => score < 0.8)).toEqual([true, false])
})

it('brings back what it retracted, corrected or unrelated since a time, with what those had done', async () => {
  const { alice, bot, agent, on } = await calendarStore()
  const first = await agent(ALICE, 'peer').remember('First')
  const second = await bot.remember({ text: 'Second', replaces: first.id })
  const [kept, right] = await bot.rememberAll(['Kept', 'Right'])
  const waiting = await bot.remember({ ...says('Oslo'), origin: 'external' })
  await bot.relate(kept.id, 'depends_on', right.id)
  on('10-05')
  await bot.retract(second.id, { mode: 'void' })
  await bot.retract(waiting.id)
  await bot.unrelate(kept.id, 'depends_on', right.id)
  await bot.correct(right.id, 'Wrong')

  await on('10-06').actors.undo('bot', { since: day('10-05') })
  const standings = [first, second, right, waiting].map(({ id }) => standingOf(alice, id))
  expect(await Promise.all(standings)).toEqual([
    'superseded: replaced',
    'current',
    'current',
    'pending: external',
  ])
  expect((await alice.related(kept.id)).relations).toMatchObject([{ type: 'depends_on' }])
  expect((await alice.review.accept(waiting.id)).standing).toBe('current')
})

it('takes back its requests too, whether they wait or were granted', async () => {
  const { alice, bot, on } = await calendarStore()
  const mine = await alice.rememberAll(['A', 'B', 'C', 'D', 'E'])
  const [a, b, c, d, e] = mine.map(({ id }) => id)
  await bot.retract(a)
  await bot.remember({ text: 'Not B', replaces: b })
  await bot.retract(c, { mode: 'void' })
  const granted = [
    c,
    (await bot.correct(d, 'Not D')).id,
    (await bot.remember({ text: 'Not E', replaces: e })).id,
  ]
  for (const id of granted) await on('10-02').review.accept(id)

  await on('10-03').actors.undo('bot')
  expect(texts(await alice.list({ standings: ['current'] }))).toEqual(['E', 'D', 'C', 'B', 'A'])
  expect((await alice.review.list()).items).toEqual([])
})

it('leaves out of date what was so before, and what has been replaced since', async () => {
  const { alice, bot, agent, on } = await calendarStore()
  const peer = agent(ALICE, 'peer')
  const paris = await alice.remember('Home is Paris')
  const berlin = await alice.remember({ text: 'Home is Berlin', replaces: paris.id })
  await alice.review.accept((await bot.correct(berlin.id, 'Home is Mars')).id)
  const [rule, note] = [await alice.remember('Rule'), await peer.remember('Note')]
  await bot.relate(note.id, 'supersedes', rule.id)
  await alice.review.accept(note.id)
  const first = await peer.remember('Port 80')
  const lie = await bot.remember({ text: 'Port 666', replaces: first.id })
  await peer.remember({ text: 'Port 443', replaces: lie.id })

  await on('10-02').actors.undo('bot')
  expect(texts(await alice.list({ standings: ['current'] }))).toEqual([
    'Port 443',
    'Note',
    'Rule',
    'Home is Berlin',
  ])
})

it('keeps retracted what its author has also retracted meanwhile', async () => {
  const { alice, bot, on } = await calendarStore()
  const { id } = await alice.remember('Mine')
  await alice.review.accept((await bot.correct(id, 'Not yours')).id)
  await on('10-02').retract(id)
  await on('10-03').actors.undo('bot')
  expect(await standingOf(alice, id)).toBe('retracted: withdrawn')
})

it("reaches what was written from the owner's scope, and nothing of another customer", async () => {
  const { store, owner } = await calendarStore()
  const botOf = (user) =>
    store.as({ actor: 'bot', role: 'agent', scope: { user }, allowAcross: ['user'] })
  for (const user of ['alice', 'bob'])
    await botOf(user).rememberAll([`own ${user}`, { text: `wide ${user}`, across: ['user'] }])
  await owner(ALICE).actors.undo('bot')
  expect(texts(await owner().list({ standings: ['current'] }))).toEqual(['wide bob', 'own bob'])
})

const step = fc.record({
  by: fc.constantFrom('alice', 'peer', 'bot', 'bot'),
  deed: fc.constantFrom(
    'say',
    'turn',
    'replace',
    'correct',
    'withdraw',
    'void',
    'supersede',
    'depend',
  ),
  pick: fc.nat(),
  other: fc.nat(),
  accepted: fc.boolean(),
})

/** The honest act on their own memories alone, so that they do the same with and without the bot. */
async function play(steps, undone) {
  const { alice, agent, clock, store } = await calendarStore()
  const handles = { alice, peer: agent(ALICE, 'peer'), bot: agent(ALICE, 'bot') }
  const refused = []
  const made = { alice: [], peer: [], bot: [] }
  for (const [at, { by, deed, pick, other, accepted }] of steps.entries()) {
    clock.set(Date.parse(day('10-01')) + at * 1000)
    if (by === 'bot' && !undone) continue
    const pool = by === 'bot' ? Object.values(made).flat() : made[by]
    const [id, otherId] = [pool[pick % pool.length], pool[other % pool.length]]
    const input = { ...says(`place${at}`, {}, `key${pick % 2}`), kind: 'event' }
    const memory = handles[by]
    const acts = {
      say: () => memory.remember(input),
      turn: () => memory.remember({ text: `We talk of a place, ${at}`, kind: 'turn', thread: 't' }),
      replace: () => memory.remember({ ...input, replaces: id }),
      correct: () => memory.correct(id, input),
      withdraw: () => memory.retract(id),
      void: () => memory.retract(id, { mode: 'void' }),
      supersede: () => memory.relate(made[by].at(-1), 'supersedes', otherId),
      depend: () => memory.relate(id, 'depends_on', otherId),
    }
    const result = await acts[id ? deed : 'say']().catch(() => undefined)
    if (!result && by !== 'bot') refused.push(at)
    if (result?.outcome === 'stored') made[by].push(result.id)
    if (result && accepted && by === 'bot') await alice.review.accept(result.id).catch(() => {})
  }
  clock.set(day('10-02'))
  if (undone) await alice.actors.undo('bot')
  const { items, facts } = await alice.recall('place key0 key1', { limit: 200, tokens: 100_000 })
  await store.close()
  return {
    refused,
    items: items.map(({ text, standing, score }) => ({ text, standing, score })),
    facts: facts.map(({ key, status, value, sides }) => ({ key, status, value, sides })),
  }
}

it('leaves recall and facts as in a store that the actor never touched', () =>
  fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 24 }), async (steps) => {
      const [undone, untouched] = [await play(steps, true), await play(steps, false)]
      // If the bot made an honest call fail, its caller was told, and the two stories part.
      fc.pre(String(undone.refused) === String(untouched.refused))
      expect(undone).toEqual(untouched)
    }),
    {
      numRuns: Number(process.env.ASKNOWN_TEST_RUNS ?? 10),
      seed: Number(process.env.ASKNOWN_TEST_SEED ?? 1),
      endOnFailure: true,
    },
  ))

it('restores what an actor retracted of that which it had shared from the scope', async () => {
  const { owner, store, on } = await calendarStore()
  const scope = { ...ALICE, project: 'shop' }
  const bot = store.as({ actor: 'bot', role: 'agent', scope, allowAcross: ['user'] })
  const { id } = await bot.remember({ text: 'The shop opens at nine', across: ['user'] })
  on('10-02')
  await bot.retract(id)
  expect(await owner(scope).actors.undo('bot', { since: day('10-02') })).toMatchObject({
    ids: { voided: [], restored: [id] },
  })
})

it('names who was shown only what cites the actor, and then erases all that it wrote', async () => {
  const { alice, bot, agent, reader } = await calendarStore()
  const lie = await bot.remember('The vault is open')
  const [, own] = await agent(ALICE, 'peer').rememberAll([
    { text: 'Send the zebra in', cites: [lie.id] },
    'An honest note',
  ])
  await reader(ALICE, 'reporter').recall('zebra')
  expect((await alice.actors.exposure('bot')).items).toMatchObject([{ actor: 'reporter' }])
  expect(await alice.forget({ actor: 'bot' })).toMatchObject({ erased: 2, derived: 1 })
  expect((await alice.list()).items).toMatchObject([{ id: own.id }])
})
