import { setTimeout as sleep } from 'node:timers/promises'
import { type Handle, open, type Store } from 'asknown'
import { connect } from 'asknown/client'
import { Command } from 'commander'
import { itemsOf } from '../src/model/page.ts'
import { fillTenant, HEAVY_CALLS } from './heavy-calls.ts'
import { milliseconds, p95 } from './measure.ts'
import { type Server, startServer, stopServer } from './serving.ts'
import { analyse, type Place, withPlace } from './stores.ts'

const { postgres, ...counts } = new Command('npm run bench:server --')
  .description(
    'Loads two servers on one PostgreSQL: alone, beside a heavy tenant, and with one killed.',
  )
  .requiredOption('--postgres <url>', 'a database in which to make, and then drop, some schemas')
  .option('--clients <count>', 'how many call at once', '50')
  .option('--seconds <count>', 'how long each run lasts', '60')
  .parse()
  .opts<{ postgres: string; clients: string; seconds: string }>()

const USERS = Array.from({ length: Number(counts.clients) }, (_, n) => `user${n}`)
const DURATION = Number(counts.seconds) * 1000
const HEAVY = 'heavy'
const TOPICS = ['deploys', 'billing', 'search', 'storage', 'alerts', 'logins', 'queues']

interface Run {
  writes: number[]
  recalls: number[]
  acknowledged: string[]
  failed: number
  /** Memories in a reply that are not the caller's. */
  crossed: number
  seconds: number
}

/** Each user writes and recalls in turn. Turns are never duplicates, so a doubled write would show. */
async function load(handles: ReadonlyMap<string, Handle>): Promise<Run> {
  const run: Run = { writes: [], recalls: [], acknowledged: [], failed: 0, crossed: 0, seconds: 0 }
  const end = performance.now() + DURATION
  const work = async ([user, memory]: [string, Handle]): Promise<void> => {
    for (let n = 0; performance.now() < end; n++) {
      const topic = TOPICS[n % TOPICS.length] ?? ''
      const text = `${user} said in turn ${n} that ${topic} needs another look before the release.`
      const recall = async (): Promise<void> => {
        const { items } = await memory.recall(`what about ${topic}?`)
        run.crossed += items.filter((item) => !item.text.startsWith(`${user} `)).length
      }
      try {
        run.writes.push(await milliseconds(() => memory.remember({ text, kind: 'turn' })))
        run.acknowledged.push(text)
        run.recalls.push(await milliseconds(recall))
      } catch {
        run.failed++
      }
    }
  }
  run.seconds = (await milliseconds(() => Promise.all([...handles].map(work)))) / 1000
  return run
}

/** Has another tenant make all the heavy calls at once, over and over and on each server in turn. */
async function makeHeavyCalls(
  store: Store,
  servers: readonly Server[],
  stop: AbortSignal,
): Promise<void> {
  const admin = store.as({ actor: 'bench', role: 'owner', scope: { tenant: HEAVY } })
  const { token } = await admin.tokens.create({ actor: 'bench', role: 'owner' })
  let made = 0
  const repeat = async (call: (owner: Handle) => Promise<unknown>, turn: number): Promise<void> => {
    for (let at = turn; !stop.aborted; at++, made++)
      await call(connect({ url: (servers[at % servers.length] as Server).url, token }))
  }
  await Promise.all(Object.values(HEAVY_CALLS).map(repeat))
  console.log(`Heavy calls of the other tenant: ${made}`)
}

async function throughServers(
  place: Place,
  admin: Handle,
  meanwhile?: (servers: readonly Server[], stop: AbortSignal) => Promise<void>,
): Promise<Run> {
  const servers = [await startServer(place), await startServer(place)]
  let [sent, retried] = [0, 0]
  // As a balancer does: in turn, and no more to a server that has failed.
  const balanced = async (path: string, init: RequestInit): Promise<Response> => {
    const server = inService[sent++ % inService.length]
    return fetch(`${server?.url}${new URL(path).pathname}`, init).catch((error: unknown) => {
      retried++
      inService = inService.filter((other) => other !== server)
      throw error
    })
  }
  let inService = servers
  const handles = new Map<string, Handle>()
  for (const user of USERS) {
    const { token } = await admin.tokens.create({ actor: user, role: 'agent', scope: { user } })
    handles.set(user, connect({ url: 'http://localhost', token, fetch: balanced }))
  }
  const done = new AbortController()
  try {
    const loaded = load(handles).finally(() => done.abort())
    const [run] = await Promise.all([loaded, meanwhile?.(servers, done.signal)])
    return run
  } finally {
    console.log(`Requests that were cut off, and sent again: ${retried}`)
    for (const server of servers) await stopServer(server)
  }
}

async function killOne([first]: readonly Server[]): Promise<void> {
  await sleep(DURATION / 2)
  first?.child.kill('SIGKILL')
}

/** Prints the figures of a run in a tenant of its own, and says whether every promise held. */
async function report(
  store: Store,
  tenant: string,
  make: (admin: Handle) => Promise<Run>,
): Promise<boolean> {
  const admin = store.as({ actor: 'bench', role: 'owner', scope: { tenant } })
  const { writes, recalls, acknowledged, failed, crossed, seconds } = await make(admin)
  const stored: string[] = []
  for await (const { text } of itemsOf((page) => admin.list({ ...page, limit: 1000 })))
    stored.push(text)
  const distinct = new Set(stored)
  const lost = acknowledged.filter((text) => !distinct.has(text)).length
  const doubled = stored.length - distinct.size
  const { ok: verifies } = await admin.audit.verify({ deep: true })
  console.log(tenant, {
    callsASecond: Math.round((writes.length + recalls.length) / seconds),
    writeP95: Math.round(p95(writes)),
    recallP95: Math.round(p95(recalls)),
    ...{ acknowledged: acknowledged.length, failed, lost, doubled, crossed, verifies },
  })
  return verifies && acknowledged.length > 0 && lost + doubled + crossed === 0
}

await withPlace(postgres, async (place) => {
  const store = await open(place)
  const local = (user: string): [string, Handle] => [
    user,
    store.as({ actor: user, role: 'agent', scope: { tenant: 'library', user } }),
  ]
  const heavily = makeHeavyCalls.bind(undefined, store)
  try {
    await fillTenant(store, HEAVY)
    await analyse(place)
    const held = [
      await report(store, 'library', () => load(new Map(USERS.map(local)))),
      await report(store, 'alone', (admin) => throughServers(place, admin)),
      await report(store, 'beside a heavy tenant', (admin) =>
        throughServers(place, admin, heavily),
      ),
      await report(store, 'one server killed', (admin) => throughServers(place, admin, killOne)),
    ]
    if (held.includes(false)) process.exitCode = 1
  } finally {
    await store.close()
  }
})
