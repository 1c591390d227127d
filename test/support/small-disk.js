// Uses a store on a small disk of its own, and prints what it saw. The disk is at the first argument.
import { appendFileSync, rmSync, statfsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { open } from '../../dist/index.js'
import { createHandler } from '../../dist/server.js'

const MB = 2 ** 20
const [disk] = process.argv.slice(2)
const location = join(disk, 'store')
const filler = join(disk, 'filler')
const free = () => statfsSync(disk).bavail * statfsSync(disk).bsize
const leave = (bytes) => {
  appendFileSync(filler, Buffer.alloc(Math.max(free() - bytes, 0)))
}
const outcome = (call) =>
  call.then(
    () => 'ok',
    ({ code }) => code,
  )
const notes = (name, count) =>
  Array.from({ length: count }, (_, at) => ({
    text: `${name} ${at} ${'tea '.repeat(10_000)}`,
    kind: 'turn',
  }))

let store = await open({ location })
const memory = () => store.as({ actor: 'owner', role: 'owner' })
const reopen = async () => {
  await store.close()
  store = await open({ location })
}
const recalls = async (count) => {
  const outcomes = new Set()
  for (let at = 0; at < count; at++) outcomes.add(await outcome(memory().recall('none')))
  return [...outcomes]
}
const look = async () => ({ hasRoom: free() > MB, recalls: await recalls(150) })
const isSound = async () => (await memory().doctor()).ok
const seen = {}

const ids = (await memory().rememberAll(notes('old', 100))).map(({ id }) => id)
await reopen()
leave(2 * MB)
const forget = async (id) => (await memory().forget({ ids: [id] })).scrubbed
seen.forget = { scrubbed: await forget(ids[0]), ...(await look()) }
await reopen()
seen.reopened = { isSound: await isSound(), ...(await look()) }
seen.again = { scrubbed: await forget(ids[1]), ...(await look()) }

// Another program's read keeps SQLite from emptying the write-ahead log.
const name = process.versions.node.startsWith('20.') ? 'better-sqlite3-node20' : 'better-sqlite3'
const reader = new (createRequire(import.meta.url)(name))(join(location, 'memory.db'))
reader.exec('begin; select count(*) from memories')
const { id } = await memory().remember('Saved just before')
seen.batch = { outcome: await outcome(memory().rememberAll(notes('new', 100))), ...(await look()) }
reader.close()

const handler = createHandler(store, { log() {} })
const readiness = async () => (await handler(new Request('http://localhost/readyz'))).status
leave(0)
seen.full = { readiness: await readiness(), fails: (await recalls(300)).includes('UNAVAILABLE') }
rmSync(filler)
// An answer of /readyz is reused for a second.
while ((await readiness()) !== 200) await sleep(100)
seen.freed = await recalls(1)

await reopen()
seen.afterwards = {
  kept: (await memory().get(id)).text,
  memories: (await memory().census()).memories,
  isSound: await isSound(),
}
await store.close()
process.stdout.write(JSON.stringify(seen))
