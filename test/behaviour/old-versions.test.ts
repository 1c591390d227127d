import fc from 'fast-check'
import { expect, it } from 'vitest'
import { sql } from '../support/postgres-server.ts'
import { behindTheGate, openStore, rawDatabase, settableClock, texts } from '../support/store.ts'

const START = Date.UTC(2025, 0, 1)
const HOUR = 3_600_000

const reading = (at, more = {}) => ({
  text: `Reading ${at} of the gauge`,
  kind: 'decision',
  validFrom: new Date(START + at * HOUR),
  claims: [{ key: 'gauge', value: at }],
  ...more,
})

async function withHistory(inputs) {
  let now = Date.UTC(2026, 0, 1)
  const clock = settableClock(now)
  const { owner, address } = await openStore({ clock })
  const memory = owner({ user: 'alice' })
  const ids = (await memory.rememberAll(inputs)).map(({ id }) => id)
  const later = () => {
    now += 1000
    clock.set(now)
    return new Date(now)
  }
  return { memory, ids, address, later }
}

async function oldVersionsIn({ location, schema }) {
  const count = 'select count(followed_by) as count from'
  if (!schema) return rawDatabase(location, 'memory.db').prepare(`${count} claims`).get().count
  const [row] = await sql(location, `set asknown.tenant = 'default'; ${count} ${schema}.claims`)
  return Number(row.count)
}

const readings = (length, make = reading) => Array.from({ length }, (_, at) => make(at))

it('passes over all but the latest versions now, and still has them in the past', async () => {
  const { memory, address } = await withHistory(readings(200))
  expect(await oldVersionsIn(address)).toBe(168)
  expect(await memory.fact('gauge')).toMatchObject({ value: 199 })
  expect(texts(await memory.recall('gauge'))).toEqual(['Reading 199 of the gauge'])
  expect(texts(await memory.brief())).toEqual(['Reading 199 of the gauge'])

  const validAt = new Date(START + 5.5 * HOUR)
  expect(await memory.fact('gauge', { validAt })).toMatchObject({ value: 5 })
  expect(texts(await memory.recall('gauge', { validAt }))).toEqual(['Reading 5 of the gauge'])
  expect((await memory.history('gauge', { limit: 500 })).items).toHaveLength(200)
})

it('finds the fact by the words of an old version', async () => {
  const first = reading(0, { text: 'It began at the harbour' })
  const { memory } = await withHistory([first, ...readings(200).slice(1)])
  expect(await memory.recall('harbour')).toMatchObject({ items: [], facts: [{ value: 199 }] })
})

it('brings an old version back once all that followed it is void', async () => {
  const { memory, ids } = await withHistory(readings(80))
  for (const id of ids.slice(40)) await memory.retract(id, { mode: 'void' })
  expect(await memory.fact('gauge')).toMatchObject({ value: 39 })
  expect(texts(await memory.recall('gauge'))).toEqual(['Reading 39 of the gauge'])
  expect(texts(await memory.brief())).toEqual(['Reading 39 of the gauge'])
})

it('brings every version back once the key is many-valued', async () => {
  const { memory } = await withHistory(readings(80))
  await memory.keys.define('gauge', { many: true })
  expect((await memory.fact('gauge')).value).toHaveLength(80)
  expect((await memory.recall('gauge', { limit: 200, tokens: 50_000 })).items).toHaveLength(80)
})

it('notes in the upkeep the old versions of a store that has no notes', async () => {
  const { address, memory } = await withHistory(readings(80))
  const unnote = 'update claims set followed_by = null; update memories set is_old_version = 0'
  await behindTheGate(address, 'memory', unnote)
  const { owner } = await openStore(address)
  await owner().upkeep()
  expect(await oldVersionsIn(address)).toBe(48)
  expect(await memory.fact('gauge')).toMatchObject({ value: 79 })
})

const VARIANTS = [
  (at) => reading(at, { origin: 'agent' }),
  (at) => reading(at, { origin: 'external' }),
  (at) => reading(at, { private: true }),
  (at) => reading(at, { validUntil: new Date(START + (at + 2) * HOUR) }),
  (at) => reading(at, { claims: [{ key: 'gauge', op: 'end' }] }),
  (at) => reading(at, { claims: [{ key: 'gauge', value: at, when: { day: 'Monday' } }] }),
  (at) => reading(at, { claims: ['gauge', `other${at % 2}`].map((key) => ({ key, value: at })) }),
  (at) => reading(at, { validFrom: new Date(START + (at - 1) * HOUR) }),
]
const CHANGES = [
  (memory, id) => memory.retract(id, { mode: 'void' }),
  (memory, id) => memory.retract(id),
  (memory, id) => memory.forget({ ids: [id] }),
  (memory, id) => memory.review.accept(id),
  (memory, id) =>
    memory.correct(id, {
      text: `Misread gauge ${id}`,
      origin: 'agent',
      claims: [{ key: 'gauge', value: -1 }],
    }),
  (memory, id) => memory.remember(reading(-5, { text: `Earlier gauge ${id}`, replaces: id })),
]

it('answers at present just as it does when that moment is asked about later', async () => {
  const plans = fc.sample(
    fc.record({
      variants: fc.array(fc.nat(3 * VARIANTS.length), { minLength: 130, maxLength: 130 }),
      changes: fc.array(fc.nat(2 * CHANGES.length), { minLength: 70, maxLength: 70 }),
    }),
    { numRuns: 3, seed: 1 },
  )
  for (const { variants, changes } of plans) {
    const inputs = variants.map((variant, at) => (VARIANTS[variant] ?? reading)(at))
    const { memory, ids, address, later } = await withHistory(inputs)
    expect(await oldVersionsIn(address)).toBeGreaterThan(30)
    const answers = async (times) => ({
      fact: await memory.fact('gauge', { ...times, context: { day: 'Friday' } }),
      monday: await memory.fact('gauge', { ...times, context: { day: 'Monday' } }),
      items: (await memory.recall('gauge', { ...times, limit: 50 })).items,
    })
    for (const [back, change] of changes.entries()) {
      later()
      await (CHANGES[change] ?? CHANGES[0])(memory, ids.at(-1 - back)).catch((error) =>
        expect(error.code).toMatch(/NOT_FOUND|CONFLICT/),
      )
      const at = later()
      const present = await answers({})
      later()
      expect(await answers({ validAt: at, knownAt: at })).toEqual(present)
    }
  }
})
