import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, inject, it } from 'vitest'
import { backup, copy, migrate, restore } from '../../src/index.ts'
import { commandLine } from '../support/cli.ts'
import { sql } from '../support/postgres-server.ts'
import {
  everything,
  failure,
  openStore,
  postgresAddress,
  scratchFolder,
  settableClock,
  texts,
} from '../support/store.ts'

const WORDS =
  'deploy Friday cache Redis größe 部署 getUserById C++ Ann Bo the slow trip May jwt.ts OPS-77'.split(
    ' ',
  )
const words = (most) =>
  fc
    .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: most })
    .map((some) => some.join(' '))
const optional = (...values) => fc.constantFrom(undefined, ...values)
const INPUTS = fc.sample(
  fc.record({
    text: words(12),
    kind: optional('turn', 'turn', 'goal'),
    speaker: optional('Ann', 'Bo'),
    thread: optional('a', 'b', 'c'),
    importance: optional(1, 5),
    confidence: optional(0.1 + 0.2, 1e-300),
    origin: optional('agent'),
    private: optional(true),
    across: optional(['user']),
    observedAt: optional('2025-05-08', '2025-09-01'),
  }),
  { numRuns: 600, seed: 3 },
)
const QUERIES = fc.sample(words(4), { numRuns: 60, seed: 4 })
const ALICE = { user: 'alice' }

/** The same history on any engine: writes on two days, in two tenants, and an erasure. */
async function filled(address) {
  const clock = settableClock('2026-01-01')
  const opened = await openStore({ ...address, clock })
  const memory = opened.owner(ALICE)
  const [gone, cited] = await memory.rememberAll(['gone', 'evidence', ...INPUTS.slice(0, 300)])
  clock.set('2026-02-01')
  await memory.rememberAll([
    { text: 'derived', cites: [cited.id], kind: 'turn', idempotencyKey: 'k' },
    ...INPUTS.slice(300),
  ])
  await memory.forget({ ids: [gone.id] })
  await opened.owner({ tenant: 'other' }).remember('elsewhere')
  return { ...opened, cited: cited.id }
}

async function answers(memory) {
  const bundles = []
  for (const [n, query] of QUERIES.entries()) {
    const options = {
      includePrivate: n % 2 === 0,
      knownAt: n % 3 === 0 ? '2026-01-15' : undefined,
      limit: 20,
      askedAt: '2025-09-06',
      tokens: 20_000,
    }
    bundles.push((await memory.recall(query, options)).items)
  }
  return [...bundles, await everything(memory.list)]
}

it('rank the same data alike, to the last digit', async () => {
  const results = []
  for (const address of [{ location: scratchFolder() }, postgresAddress()]) {
    const found = await answers((await filled(address)).owner(ALICE))
    results.push(found.map((items) => items.map(({ id: _, ...item }) => item)))
  }
  expect(results[0].flat().length).toBeGreaterThan(1500)
  expect(results[1]).toEqual(results[0])
})

describe('copy', () => {
  it('takes a store to PostgreSQL and back, with its history, blocks, keys and chain', async () => {
    const places = [{ location: scratchFolder() }, postgresAddress(), { location: scratchFolder() }]
    const original = await filled(places[0])
    const expected = await answers(original.owner(ALICE))
    const chain = await everything(original.owner().audit.list)

    for (const [from, to] of [places.slice(0, 2), places.slice(1)]) {
      expect((await copy({ from, to })).tenants).toMatchObject([
        { tenant: 'default', memories: expected.at(-1).length, log: { ok: true, anchored: true } },
        { tenant: 'other', memories: 1, log: { ok: true } },
      ])
      const { owner } = await openStore({ ...to, clock: settableClock('2026-02-01') })
      const memory = owner(ALICE)
      expect(await answers(memory)).toEqual(expected)
      await failure(memory.remember('gone'), 'ERASED')
      await memory.remember({
        text: 'derived',
        cites: [original.cited],
        kind: 'turn',
        idempotencyKey: 'k',
      })
      expect((await memory.why(original.cited)).citedBy).toHaveLength(1)
      const events = await everything(owner().audit.list)
      expect(events.slice(-chain.length)).toEqual(chain)
      expect(events.map(({ action }) => action)).toContain('copy')
      expect((await owner().doctor()).ok).toBe(true)
    }
  })

  it('runs from the command line, and refuses a place that is in use', () => {
    const { run, json } = commandLine()
    const { location, schema, secret } = postgresAddress()
    const args = ['copy', location, '--to-schema', schema]
    const env = { ASKNOWN_SECRET: secret }
    expect(run(args, { env }).stderr).toContain('There is no store')
    json(['remember', 'tea'], { env })
    expect(run(args, { env }).stdout).toMatch(/default +1 memory +3 events +the log verifies/)
    expect(
      texts(json(['recall', 'tea', '--store', location, '--schema', schema], { env })),
    ).toEqual(['tea'])
    expect(run(args, { env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^CONFLICT/),
    })
  })

  it('notices a row that did not arrive as it was sent, and leaves a copy that will not serve', async () => {
    const [from, to] = [{ location: scratchFolder() }, postgresAddress()]
    await (await openStore(from)).owner().remember({ text: 'x', confidence: 0.123456789 })
    await migrate(to)
    await sql(
      inject('postgres'),
      `alter table ${to.schema}.memories alter confidence type numeric(3, 2)`,
    )
    expect(await failure(copy({ from, to }), 'CORRUPT')).toContain('memories')
    expect(await failure((await openStore(to)).owner().list(), 'CORRUPT')).toContain(
      'did not finish',
    )
  })

  it('leaves alone a destination that an application has open, or that another copy took', async () => {
    const from = { location: scratchFolder() }
    await (await openStore(from)).owner().remember('x')
    const { address } = await openStore(postgresAddress())
    await failure(copy({ from, to: address }), 'CONFLICT')
    const other = await openStore({ location: scratchFolder() })
    await other.owner({ tenant: 'other' }).remember('y')
    const to = postgresAddress()
    const outcomes = await Promise.allSettled([
      copy({ from, to }),
      copy({ from: other.address, to }),
    ])
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
  })

  it.each(['remember', 'recall'])('fails if the original has to %s meanwhile', async (call) => {
    const from = { location: scratchFolder() }
    const { owner } = await filled(from)
    let write = null
    const onProgress = () => {
      write ??= owner()[call]('meanwhile')
    }
    await failure(copy({ from, to: postgresAddress(), onProgress }), 'CONFLICT')
    await write
  })
})

it('restores a backup on the other engine, and asks for the secret that it does not hold', async () => {
  const { owner, address } = await openStore({ location: scratchFolder() })
  await owner().remember({
    text: 'Tea in Zürich',
    confidence: 0.1,
    claims: [{ key: 'k', value: 1 }],
  })
  const [first, second] = ['first', 'second'].map((name) => join(scratchFolder(), name))
  const server = postgresAddress()
  const folder = { location: scratchFolder() }
  await backup({ ...address, file: first })
  await restore({ ...server, file: first })
  expect((await backup({ ...server, file: second })).needsSecret).toBe(true)
  expect(await failure(restore({ ...folder, file: second }), 'INVALID_INPUT')).toContain('secret')
  await restore({ ...folder, secret: server.secret, file: second })

  const back = (await openStore({ ...folder, secret: server.secret })).owner()
  expect((await back.recall('zurich')).items).toEqual((await owner().recall('zurich')).items)
  expect((await back.audit.verify({ deep: true })).ok).toBe(true)
})
