import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it, onTestFinished, vi } from 'vitest'
import { ownServer } from '../support/own-server.ts'
import { sql } from '../support/postgres-server.ts'
import { everything, failure, openStore, postgresAddress, texts } from '../support/store.ts'

const server = ownServer()

it('loses and doubles no write when the server is killed under load and restarted', async () => {
  const address = postgresAddress(server.url)
  const acknowledged = []
  const codes = new Set()
  let writing = true
  const write = async (name) => {
    const memory = (await openStore(address)).agent({}, name)
    for (let n = 0; writing; ) {
      try {
        // A turn is never a duplicate, so only its key keeps a retry from doubling it.
        const { id } = await memory.remember({
          text: `${name} ${n}`,
          kind: 'turn',
          idempotencyKey: `${n}`,
        })
        acknowledged.push(id)
        n++
      } catch (error) {
        codes.add(error.code)
        await sleep(20)
      }
    }
  }
  const goneOn = () => {
    const goal = acknowledged.length + 60
    return vi.waitUntil(() => acknowledged.length >= goal, { timeout: 60_000 })
  }
  const writers = ['a', 'b', 'c', 'd'].map(write)
  for (let round = 0; round < 3; round++) {
    await goneOn()
    await server.kill()
    await server.restart()
  }
  await goneOn()
  writing = false
  await Promise.all(writers)

  const memory = (await openStore(address)).owner()
  const stored = await everything(memory.list)
  const events = await everything((page) =>
    memory.audit.list({ ...page, action: 'remember', refused: false }),
  )
  const logged = events
    .filter(({ commitments }) => commitments[0])
    .flatMap(({ memories }) => memories)
  expect(codes).toEqual(new Set(['UNAVAILABLE']))
  expect(stored.map(({ id }) => id).sort()).toEqual(acknowledged.sort())
  expect(new Set(texts({ items: stored })).size).toBe(stored.length)
  expect(logged.sort()).toEqual(acknowledged)
  expect((await memory.doctor()).ok).toBe(true)
})

it('goes on when its idle connections are dropped', async () => {
  const memory = (await openStore(postgresAddress(server.url))).owner()
  await Promise.all(['a', 'b', 'c'].map((text) => memory.remember(text)))
  await sql(
    server.admin,
    "select pg_terminate_backend(pid) from pg_stat_activity where usename = 'app'",
  )
  await memory.remember('d')
  expect((await memory.list()).items).toHaveLength(4)
})

/** A relay to the server that can cut a connection once, at the statement after a marked one. */
async function relay() {
  const state = { cutAt: undefined, deliver: false }
  const listener = createServer((client) => {
    const upstream = connect(server.port, '127.0.0.1')
    let armed = false
    for (const socket of [client, upstream]) socket.on('error', () => {})
    client.on('close', () => upstream.end())
    upstream.pipe(client)
    client.on('data', (data) => {
      armed ||= state.cutAt !== undefined && data.includes('insert into "memories"')
      const cut = armed && data.includes(state.cutAt)
      if (!cut || state.deliver) upstream.write(data)
      if (!cut) return
      state.cutAt = undefined
      client.destroy()
    })
  }).listen(0, '127.0.0.1')
  await once(listener, 'listening')
  onTestFinished(() => void listener.close())
  return { state, url: server.url.replace(`:${server.port}/`, `:${listener.address().port}/`) }
}

it.each([
  ['before its event is queued', 'insert into "outbox"', false, []],
  ['as its commit is sent', 'commit\0', false, []],
  ['after its commit arrived', 'commit\0', true, ['hello']],
])(
  'leaves a write whole or absent when the connection breaks %s',
  async (_, cutAt, deliver, expected) => {
    const { state, url } = await relay()
    const memory = (await openStore({ ...postgresAddress(server.url), location: url })).owner()
    const input = { text: 'hello', kind: 'turn', idempotencyKey: 'k' }
    Object.assign(state, { cutAt, deliver })
    await failure(memory.remember(input), 'UNAVAILABLE')
    // The next write waits for the broken one to end.
    await memory.rememberAll([])
    expect(texts(await memory.recall('hello'))).toEqual(expected)
    await memory.remember(input)
    expect(texts(await memory.list())).toEqual(['hello'])
    expect((await memory.doctor()).ok).toBe(true)
  },
)
