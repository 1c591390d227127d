import { describe, expect, it } from 'vitest'
import { ALICE, calendarStore, day, ids, says, standingOf } from '../support/calendar.ts'
import { failure, texts } from '../support/store.ts'

describe('a correction', () => {
  const kept = {
    kind: 'gotcha',
    importance: 5,
    tags: ['db'],
    metadata: { ticket: 7 },
    private: true,
    observedAt: day('09-01'),
    validFrom: day('08-01'),
    validUntil: day('12-31'),
  }

  it('keeps what it is not given, also when an owner of more makes it', async () => {
    const { alice, owner, on } = await calendarStore()
    const { id } = await alice.remember({ text: 'port 80', ...kept })
    on('10-02')
    const right = await owner().correct(id, 'port 81')
    expect(await alice.get(right.id)).toMatchObject({ ...kept, scope: ALICE, text: 'port 81' })
    expect(await standingOf(alice, id)).toBe('retracted: corrected')
    expect(await standingOf(alice, id, { knownAt: day('10-01') })).toBe('current')
    const again = await alice.correct(right.id, { text: 'port 82', tags: [], private: false })
    expect(await alice.get(again.id)).toMatchObject({ tags: [], private: false, kind: 'gotcha' })
  })

  it("keeps a claim's subject and own dates, and its place among undated ones", async () => {
    const { alice, owner, answer } = await calendarStore()
    const dated = await alice.remember(says('Lyn', { validFrom: day('03-01') }))
    await owner().correct(dated.id, says('Lyon'))
    expect(await answer({ v: '04-01' })).toBe('Lyon')
    const tea = await alice.remember(says('tee', {}, 'drink'))
    await alice.remember(says('coffee', {}, 'drink'))
    await alice.correct(tea.id, says('tea', {}, 'drink'))
    expect(await answer({ key: 'drink' })).toBe('coffee')
  })

  it('goes on replacing what the wrong memory replaced, from its own date', async () => {
    const { alice, from } = await calendarStore()
    const old = await from('10-01', { text: 'Postgres 14' })
    const typo = await from('10-05', { text: 'Postgres 61', replaces: old })
    await alice.correct(typo, { text: 'Postgres 16', validFrom: day('10-03') })
    expect(texts(await alice.recall('postgres'))).toEqual(['Postgres 16'])
    expect(texts(await alice.recall('postgres', { validAt: day('10-04') }))).toEqual([
      'Postgres 16',
    ])
    expect(texts(await alice.recall('postgres', { validAt: day('10-02') }))).toEqual([
      'Postgres 14',
    ])
  })

  it('is whole or nothing, happens once, and is safe to retry with a key', async () => {
    const { alice } = await calendarStore()
    const { id } = await alice.remember('port 80')
    await failure(alice.correct(id, { text: 'x', validUntil: '2020-01-01' }), 'INVALID_INPUT')
    expect(await standingOf(alice, id)).toBe('current')
    const input = { text: 'port 81', idempotencyKey: 'k' }
    const [first, retry] = await Promise.all([alice.correct(id, input), alice.correct(id, input)])
    expect(retry).toEqual(first)
    await failure(alice.correct(id, 'port 82'), 'CONFLICT')
  })
})

describe('a replacement', () => {
  it('of a private memory is private, unless it says otherwise', async () => {
    const { alice, bot } = await calendarStore()
    const { id } = await alice.remember({ text: 'one', private: true })
    const second = await alice.remember({ text: 'two', replaces: id })
    await alice.remember({ text: 'three', replaces: second.id, private: false })
    expect(texts(await bot.list())).toEqual(['three'])
    await failure(bot.remember({ text: 'four', replaces: id }), 'NOT_FOUND')
  })

  it('does not name its successor to those who may not see that', async () => {
    const { alice, bot } = await calendarStore()
    const { id } = await alice.remember('one')
    const secret = await alice.remember({ text: 'two', replaces: id, private: true })
    expect((await alice.get(id)).reason).toEqual({
      cause: 'replaced',
      memory: secret.id,
      actor: 'alice',
    })
    expect((await bot.get(id)).reason).toEqual({ cause: 'replaced' })
    expect(JSON.stringify(await bot.why(id))).not.toContain(secret.id)
  })

  it.each([
    ['voided', (memory, newer) => memory.retract(newer, { mode: 'void' }), ['we use npm']],
    [
      'unrelated',
      (m, newer, older) => m.unrelate(newer, 'supersedes', older),
      ['we use npm', 'we use pnpm'],
    ],
    ['withdrawn', (memory, newer) => memory.retract(newer), []],
  ])("of another agent's memory, once %s, leaves %3$j", async (_, undo, left) => {
    const { agent, bot, from, on } = await calendarStore()
    const other = agent(ALICE, 'other')
    const older = await from('10-01', { text: 'we use npm' }, bot)
    const newer = await from('10-02', { text: 'we use pnpm', replaces: older }, other)
    expect(texts(await bot.recall('use'))).toEqual(['we use pnpm'])
    on('10-03')
    await undo(other, newer, older)
    expect(texts(await bot.recall('use')).sort()).toEqual(left)
    expect(texts(await bot.recall('use', { knownAt: day('10-02') }))).toEqual(['we use pnpm'])
  })

  it('leaves a turn as history', async () => {
    const { alice } = await calendarStore()
    const { id } = await alice.remember({ text: 'I like tea', kind: 'turn' })
    await alice.remember({ text: 'Coffee now', replaces: id })
    expect((await alice.recall('tea')).text).toContain('superseded (history)')
  })
})

describe('an agent', () => {
  it('retracts and corrects only its own memories', async () => {
    const { agent, bot } = await calendarStore()
    const { id } = await bot.remember('mine')
    const other = agent(ALICE, 'other')
    await failure(other.retract(id), 'FORBIDDEN')
    expect(await failure(other.correct(id, 'yours'), 'FORBIDDEN')).toContain('replaces')
    expect(await bot.retract(id)).toMatchObject({ id, standing: 'retracted' })
  })

  it('changes nothing that is wider than it could have written', async () => {
    const { agent, bot } = await calendarStore()
    const { id } = await bot.remember('everywhere')
    const inProject = agent({ ...ALICE, project: 'shop' }, 'bot')
    const own = await inProject.remember('here')
    await failure(inProject.retract(id), 'FORBIDDEN')
    await failure(inProject.correct(id, 'x'), 'FORBIDDEN')
    await failure(inProject.remember({ text: 'x', replaces: id }), 'FORBIDDEN')
    await failure(inProject.relate(own.id, 'supersedes', id), 'FORBIDDEN')
    await failure(inProject.relate(id, 'depends_on', own.id), 'FORBIDDEN')
    const inSession = agent({ ...ALICE, session: 's' }, 'bot')
    expect((await inSession.retract(id)).standing).toBe('retracted')
  })
})

it('lets a withdrawal become a void, and never the other way', async () => {
  const { alice, from, answer } = await calendarStore()
  await from('10-01', says('Lyon'))
  const id = await from('10-02', says('Nice'))
  for (const [mode, left] of [
    ['withdraw', 'unknown'],
    ['void', 'Lyon'],
    ['withdraw', 'Lyon'],
  ]) {
    await alice.retract(id, { mode })
    expect(await answer()).toBe(left)
  }
  expect((await alice.remember({ ...says('Nice'), validFrom: day('10-02') })).outcome).toBe(
    'stored',
  )
})

it('tells the whole story of a memory', async () => {
  const { alice, bot, from, on } = await calendarStore()
  const id = await from('10-01', says('Lyon'))
  const challenge = await from('10-02', { ...says('Metz'), replaces: id }, bot)
  await on('10-03').review.reject(challenge)
  const nice = await from('10-04', says('Nice'))
  await on('10-05').retract(nice, { mode: 'void' })
  const right = await on('10-06').correct(id, says('Lyons'))
  const story = await alice.why(id)
  expect(story.history).toEqual([
    { at: day('10-01'), standing: 'current', cause: 'recorded', actor: 'alice' },
    {
      at: day('10-02'),
      standing: 'contested',
      cause: 'challenged',
      memory: challenge,
      actor: 'bot',
    },
    { at: day('10-03'), standing: 'current', cause: 'upheld', actor: 'alice' },
    { at: day('10-04'), standing: 'superseded', cause: 'followed', memory: nice },
    { at: day('10-05'), standing: 'current', cause: 'restored' },
    {
      at: day('10-06'),
      standing: 'retracted',
      cause: 'corrected',
      memory: right.id,
      actor: 'alice',
    },
  ])
  expect(story.claims).toMatchObject([{ subject: 'user:alice', key: 'city', value: 'Lyon' }])
  expect(story.relations).toMatchObject([{ from: right.id, type: 'supersedes', to: id }])
  expect(ids({ items: story.related })).toEqual([right.id])
})

it('logs each change with the ids that it concerns', async () => {
  const { alice, auditor } = await calendarStore()
  const one = await alice.remember('one')
  const two = await alice.remember({ text: 'two', replaces: one.id })
  await alice.retract(two.id, { mode: 'void' })
  expect((await auditor().audit.list({ limit: 2 })).items).toMatchObject([
    { action: 'retract', memories: [two.id], how: 'void' },
    { action: 'remember', memories: [two.id], replaces: [one.id] },
  ])
})
