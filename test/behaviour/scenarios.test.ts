import { describe, expect, inject, it } from 'vitest'
import { ALICE, calendarStore, day, says } from '../support/calendar.ts'
import { bytesOf, failure, texts } from '../support/store.ts'

/** Hangzhou from 1 October, and Shanghai from the 5th. */
async function move(shanghai = {}) {
  const store = await calendarStore()
  return {
    ...store,
    hangzhou: await store.from('10-01', says('Hangzhou')),
    shanghai: await store.from('10-05', { ...says('Shanghai'), ...shanghai }),
  }
}

describe('a move', () => {
  it('takes effect at its very millisecond', async () => {
    const { answer, alice, shanghai } = await move()
    expect(await answer({ v: '10-05' })).toBe('Shanghai')
    expect(await answer({ validAt: '2026-10-04T23:59:59.999Z' })).toBe('Hangzhou')
    expect(await answer({ v: '09-30' })).toBe('unknown')
    expect(await alice.fact('city')).toStrictEqual({
      subject: 'user:alice',
      key: 'city',
      status: 'known',
      value: 'Shanghai',
      origin: 'user',
      evidence: [shanghai],
      dissent: [],
    })
  })

  it('has its old date before a correction was known, and the new one after', async () => {
    const { on, answer, shanghai } = await move()
    await on('10-20').correct(shanghai, { ...says('Shanghai'), validFrom: day('10-08') })
    expect(await answer({ v: '10-06', k: '10-15' })).toBe('Shanghai')
    expect(await answer({ v: '10-06', k: '10-21' })).toBe('Hangzhou')
  })

  it('makes room for a claim that arrives late', async () => {
    const { on, answer } = await move()
    await on('10-20').remember(says('Beijing', { validFrom: day('10-03') }))
    expect(await answer({ v: '10-04' })).toBe('Beijing')
    expect(await answer({ v: '10-04', k: '10-19' })).toBe('Hangzhou')
    expect(await answer()).toBe('Shanghai')
  })

  it('that lies ahead happens with no further write', async () => {
    const { on } = await move()
    await on('10-10').remember(says('Paris', { validFrom: day('11-01') }))
    expect((await on('10-31').fact('city')).value).toBe('Shanghai')
    expect((await on('11-01').fact('city')).value).toBe('Paris')
  })

  it.each([
    ['override', 'Shanghai'],
    ['set', 'unknown'],
  ])('after a stay that is an %s leaves %s', async (op, after) => {
    const { from, answer } = await move()
    await from('10-10', says('Tokyo', { op, validUntil: day('10-15') }))
    expect(await answer({ v: '10-12' })).toBe('Tokyo')
    expect(await answer({ v: '10-16' })).toBe(after)
  })

  it("outranks an agent's later claim, which is dissent", async () => {
    const { from, bot, alice, shanghai } = await move()
    const lisbon = await from('10-07', says('Lisbon'), bot)
    expect(await alice.fact('city')).toMatchObject({
      value: 'Shanghai',
      evidence: [shanghai],
      dissent: [lisbon],
    })
  })

  it.each([
    ['withdraw', 'unknown'],
    ['void', 'Hangzhou'],
  ])('that is retracted with %s leaves %s', async (mode, left) => {
    const { on, answer, shanghai } = await move()
    await on('10-10').retract(shanghai, { mode })
    expect(await answer({ v: '10-06' })).toBe(left)
    expect(await answer({ v: '10-06', k: '10-09' })).toBe('Shanghai')
  })

  it('that is erased brings nothing back, at any time, and leaves no bytes', async () => {
    const { from, on, answer, shanghai, location } = await move()
    const left = await from('10-05', {
      text: 'Left for good',
      claims: [{ key: 'city', op: 'end' }],
    })
    expect(await answer({ v: '10-06' })).toBe('Shanghai')
    for (const id of [shanghai, left]) {
      await on('12-01').forget({ ids: [id] })
      expect(await answer({ v: '10-02' })).toBe('Hangzhou')
      expect(await answer({ v: '10-06' })).toBe('unknown')
      expect(await answer({ v: '10-06', k: '10-07' })).toBe('unknown')
      expect(await answer({ v: '10-06', k: '10-04' })).toBe('Hangzhou')
    }
    if (inject('engine') === 'sqlite') expect(bytesOf(location)).not.toMatch(/shanghai/i)
  })

  it('whose correction is erased is unknown', async () => {
    const { on, answer, shanghai } = await move()
    const { id } = await on('10-08').correct(shanghai, says('Suzhou'))
    await on('10-09').forget({ ids: [id] })
    expect(await answer()).toBe('unknown')
    expect(await answer({ k: '10-07' })).toBe('unknown')
  })

  it('that is private is unknown to others, who never get the old home', async () => {
    const { answer, bot } = await move({ private: true })
    expect(await answer({ includePrivate: true })).toBe('Shanghai')
    expect(await answer()).toBe('unknown')
    expect(await answer({ memory: bot })).toBe('unknown')
    expect(await bot.recall('city')).toMatchObject({ facts: [], items: [] })
    await failure(bot.fact('city', { includePrivate: true }), 'FORBIDDEN')
  })
})

it.each([
  ['Paris', 'Rome'],
  ['Rome', 'Paris'],
])('contests %s and %s from the same day, until one is void', async (...cities) => {
  const { from, on, answer } = await calendarStore()
  const id = {}
  for (const city of cities) id[city] = await from('10-05', says(city))
  expect(await on('10-06').fact('city')).toMatchObject({
    status: 'contested',
    sides: cities,
    evidence: Object.values(id),
  })
  await on('10-09').retract(id.Rome, { mode: 'void' })
  expect(await answer()).toBe('Paris')
  expect(await answer({ k: '10-08' })).toBe('contested')
})

it.each([[['tea', 'coffee']], [['tea', 'coffee', 'tea']]])(
  'takes the last of the undated claims %j at one reading of the clock',
  async (drinks) => {
    const { alice, answer } = await calendarStore()
    for (const drink of drinks) await alice.remember(says(drink, {}, 'drink'))
    expect(await answer({ key: 'drink' })).toBe(drinks.at(-1))
  },
)

it('counts an external claim from its approval', async () => {
  const { from, on, answer } = await calendarStore()
  const oslo = await from('10-01', { ...says('Oslo'), origin: 'external' })
  await on('10-03').review.accept(oslo)
  expect(await answer({ v: '10-02', k: '10-02' })).toBe('unknown')
  expect(await answer({ v: '10-02', k: '10-04' })).toBe('Oslo')
})

it('rests on the second of two sources when the first is erased', async () => {
  const { from, on, answer } = await calendarStore()
  const first = await from('10-05', says('Shanghai'))
  const again = { ...says('Shanghai'), text: 'Home is Shanghai', validFrom: day('10-05') }
  const { id: second } = await on('10-08').remember(again)
  await on('10-09').forget({ ids: [first] })
  expect(await on('12-01').fact('city')).toMatchObject({ value: 'Shanghai', evidence: [second] })
  expect(await answer({ k: '10-06' })).toBe('unknown')
})

it('loses a claim with any of what its memory cites', async () => {
  const { from, on, answer } = await calendarStore()
  const cites = [await from('10-01', { text: 'A lease' }), await from('10-02', { text: 'A bill' })]
  const derived = await from('10-03', { ...says('Lyon'), cites })
  await on('10-09').forget({ ids: [cites[0]] })
  await failure(on('10-09').get(derived), 'ERASED')
  for (const k of ['10-02', '10-04', '12-01']) expect(await answer({ k })).toBe('unknown')
})

it('resolves each member of a many-valued key on its own', async () => {
  const { from, on, answer } = await calendarStore()
  await on('10-01').keys.define('languages', { many: true })
  await from('10-01', says('Go', {}, 'languages'))
  await from('10-03', says('Rust', {}, 'languages'))
  const ending = await from('10-08', says('Go', { op: 'end' }, 'languages'))
  expect(await answer({ key: 'languages', v: '10-05' })).toEqual(['Go', 'Rust'])
  expect(await answer({ key: 'languages', v: '10-09' })).toEqual(['Rust'])
  await on('12-01').forget({ ids: [ending] })
  expect(await answer({ key: 'languages' })).toEqual(['Rust'])
})

describe('a condition with an exception', () => {
  const chinese = says('Chinese', { when: { project: 'A' }, unless: { holiday: true } }, 'language')
  const key = 'language'

  it('has three values', async () => {
    const { from, answer, alice } = await calendarStore()
    await from('10-01', chinese)
    expect(await answer({ key, context: { project: 'A', holiday: false } })).toBe('Chinese')
    expect(await alice.fact(key, { context: { project: 'A' } })).toMatchObject({
      status: 'context_unknown',
      missing: ['holiday'],
    })
    expect(await answer({ key, context: { project: 'B' } })).toBe('unknown')
    expect(await answer({ key, context: { holiday: true } })).toBe('unknown')
  })

  it('goes before an unconditional claim, unless it is ruled out', async () => {
    const { from, answer } = await calendarStore()
    await from('10-01', chinese)
    await from('10-02', says('English', {}, key))
    expect(await answer({ key })).toBe('context_unknown')
    expect(await answer({ key, context: { project: 'B' } })).toBe('English')
    expect(await answer({ key, context: { project: 'A', holiday: true } })).toBe('English')
  })
})

it('ends what the revision of a source leaves out', async () => {
  const { from, answer } = await calendarStore()
  const first = await from('10-01', { ...says('Ann', {}, 'owner'), kind: 'document' })
  await from('10-08', { text: 'The service has a runbook', kind: 'document', replaces: first })
  expect(await answer({ key: 'owner' })).toBe('unknown')
  expect(await answer({ key: 'owner', v: '10-07' })).toBe('Ann')
  expect(await answer({ key: 'owner', k: '10-07' })).toBe('Ann')
})

it('recalls a note until it is replaced, and not again when that is erased', async () => {
  const { from, on } = await calendarStore()
  const old = await from('10-01', { text: 'we run Postgres 14' })
  const now = await from('10-08', { text: 'we run Postgres 16', replaces: old })
  const recall = async (options) => texts(await on('12-01').recall('postgres', options))
  expect(await recall()).toEqual(['we run Postgres 16'])
  expect(await recall({ validAt: day('10-07') })).toEqual(['we run Postgres 14'])
  await on('12-01').forget({ ids: [now] })
  expect(await recall()).toEqual([])
})

it('answers a retried claim with the first result, a conflict, or its erasure', async () => {
  const { alice } = await calendarStore()
  const input = { ...says('Lyon'), idempotencyKey: 'k' }
  const first = await alice.remember(input)
  await alice.remember(says('Nice'))
  expect(await alice.remember(input)).toEqual(first)
  await failure(alice.remember({ ...input, claims: says('Metz').claims }), 'CONFLICT')
  await alice.forget({ ids: [first.id] })
  await failure(alice.remember(input), 'ERASED')
})

it("keeps a session's fact in its session, and a user's with that user", async () => {
  const { owner, from, answer } = await calendarStore()
  const session = owner({ ...ALICE, session: 'one' })
  await from('10-01', says('Lyon'))
  await from('10-01', says('terse', {}, 'style'), session)
  const both = async (memory) => [
    await answer({ memory, subject: 'user:alice' }),
    await answer({ memory, subject: 'user:alice', key: 'style' }),
  ]
  expect(await both(session)).toEqual(['Lyon', 'terse'])
  expect(await both(owner({ ...ALICE, session: 'two' }))).toEqual(['Lyon', 'unknown'])
  expect(await both(owner({ user: 'bob' }))).toEqual(['unknown', 'unknown'])
  await owner().forget({ scope: ALICE })
  expect(await both(session)).toEqual(['unknown', 'unknown'])
})

it("does not go back to an agent's claim in a project when the user's is erased", async () => {
  const { agent, from, on, answer } = await calendarStore()
  const inProject = agent({ ...ALICE, project: 'shop' })
  await from('10-01', says('Hangzhou'), inProject)
  const shanghai = await from('10-05', says('Shanghai'))
  await on('10-09').forget({ ids: [shanghai] })
  expect(await answer({ memory: inProject })).toBe('unknown')
  expect(texts(await inProject.recall('city'))).toEqual([])
})

it("does not let an agent's echo outlast the stay that it echoes", async () => {
  const { from, bot, answer } = await calendarStore()
  await from('10-10', says('Tokyo', { validUntil: day('10-15') }))
  await from('10-11', says('Tokyo'), bot)
  expect(await answer({ v: '10-16' })).toBe('unknown')
})
