import pg from 'pg'
import { expect, inject, it, onTestFinished, vi } from 'vitest'
import { sql } from '../support/postgres-server.ts'
import { behindTheGate, openStore, postgresAddress, texts } from '../support/store.ts'

/** A store on an application's own pool, and each flight that is made on that, as its statements. */
async function onWatchedPool(options = {}) {
  const address = postgresAddress()
  const pool = new pg.Pool({ connectionString: address.location, ...options })
  onTestFinished(() => pool.end())
  const flights = []
  pool.on('connect', (client) => {
    const query = client.query.bind(client)
    client.query = (flight) => {
      flights.push(flight.statements?.map((statement) => statement.sql) ?? [flight.text])
      return query(flight)
    }
  })
  const opened = await openStore({ ...address, location: pool, background: false })
  const flightsOf = async (call) => {
    flights.length = 0
    await call()
    // Nobody waits for the end of a read's snapshot.
    return flights.filter((statements) => statements.join() !== 'rollback')
  }
  return { ...opened, flightsOf, address }
}

it('makes a caller wait for few round trips, and puts no text in a statement', async () => {
  const { agent, flightsOf } = await onWatchedPool({ max: 1 })
  const memory = agent({ user: 'alice' })
  await memory.remember({ text: 'We deploy the shop on Fridays', kind: 'decision' })
  await memory.capture(['Hello there'], { thread: 't' })
  const flights = {
    write: await flightsOf(() => memory.remember('The shop is deployed by the pipeline')),
    recall: await flightsOf(() => memory.recall('when is the shop deployed?')),
    brief: await flightsOf(() => memory.brief()),
    capture: await flightsOf(() =>
      memory.capture(['Hello there', 'The shop is up'], { thread: 't' }),
    ),
  }
  flights.writeAfterRecall = await flightsOf(() => memory.remember('The shop has a new logo'))
  const counts = Object.entries(flights).map(([name, { length }]) => [name, length])
  expect(Object.fromEntries(counts)).toEqual({
    write: 4,
    recall: 4,
    brief: 6,
    capture: 6,
    writeAfterRecall: 4,
  })
  expect(JSON.stringify(flights)).not.toMatch(/shop|alice/i)
})

it('takes as few for many writes at once as for one', async () => {
  const { agent, flightsOf } = await onWatchedPool()
  const writeAll = (round) =>
    Promise.all(
      Array.from({ length: 30 }, (_, n) => agent({ user: `u${n}` }).remember(`${round} n${n}`)),
    )
  await writeAll('apples')
  const flights = await flightsOf(() => writeAll('pears'))
  expect(flights).toHaveLength(4)
  expect(
    flights.flat().filter((statement) => statement.includes('from "tombstones"')),
  ).toHaveLength(1)
})

it('works on a pool in pipeline mode', async () => {
  const { owner } = await onWatchedPool({ pipeline: true })
  const said = ['We deploy on "Fridays", {mostly}', 'We deploy C:\\shop by hand']
  await Promise.all(said.map((text) => owner().remember(text)))
  expect(texts(await owner().recall('deploy')).sort()).toEqual(said.sort())
  expect((await owner().audit.verify({ deep: true })).ok).toBe(true)
})

it('answers a recall whose learning store fails in the flight that it shares with the log', async () => {
  const { owner, address } = await onWatchedPool()
  await owner().remember('We deploy on Fridays')
  await behindTheGate(address, 'memory', `drop table ${address.schema}_learn.tastes`)
  expect(await owner().recall('deploy')).toMatchObject({
    items: { length: 1 },
    degraded: ['learning'],
  })
})

it('locks a tenant by its own row, and no other tenant', async () => {
  const address = postgresAddress()
  const { owner } = await openStore(address)
  await owner().remember('first')
  const holder = new pg.Client(inject('postgres'))
  await holder.connect()
  onTestFinished(() => holder.end())
  await holder.query(
    `begin; set local asknown.tenant = 'default'; select from ${address.schema}.tenants for update`,
  )

  const waiting = owner().remember('second')
  const blocked = `select locktype from pg_locks where ${holder.processID} = any (pg_blocking_pids(pid)) and (not granted or locktype = 'advisory')`
  await vi.waitFor(
    async () =>
      expect(await sql(address.location, blocked)).toEqual([{ locktype: 'transactionid' }]),
    60_000,
  )
  await owner({ tenant: 'other' }).remember('elsewhere')
  expect(texts(await owner().list())).toEqual(['first'])
  await holder.query('rollback')
  expect((await waiting).outcome).toBe('stored')
})

it('fails only the write whose statement the server refuses', async () => {
  const { owner, address } = await onWatchedPool()
  await owner().remember('first')
  await behindTheGate(address, 'memory', 'create index on memories (text)')
  const tooLongToIndex = Array.from({ length: 3000 }, (_, n) => (n * 7919).toString(36)).join(' ')
  const results = await Promise.allSettled(
    ['second', tooLongToIndex, 'third'].map((text) => owner().remember(text)),
  )
  expect(results.map(({ value, reason }) => value?.outcome ?? reason.code)).toEqual([
    'stored',
    'UNAVAILABLE',
    'stored',
  ])
})

it('judges expiry by the time at which a read got its connection', async () => {
  const address = postgresAddress()
  const pool = new pg.Pool({ connectionString: address.location })
  onTestFinished(() => pool.end())
  let now = Date.parse('2026-10-01')
  const clock = () => new Date(now)
  const { owner } = await openStore({ ...address, location: pool, clock, background: false })
  await owner().remember({ text: 'The door code is valid', validUntil: '2026-10-02' })
  expect((await owner().recall('door code')).items).toHaveLength(1)

  // The first connection looks at the log, and the second reads the store.
  const connect = pool.connect.bind(pool)
  vi.spyOn(pool, 'connect')
    .mockImplementationOnce(connect)
    .mockImplementationOnce(() => {
      now = Date.parse('2026-10-03')
      return connect()
    })
  expect((await owner().recall('door code')).items).toEqual([])
})
