import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { open } from 'asknown'
import { connect } from 'asknown/client'
import { Command } from 'commander'
import { fillTenant, HEAVY_CALLS, notes } from './heavy-calls.ts'
import { median, milliseconds, p95 } from './measure.ts'
import { startServer, stopServer } from './serving.ts'
import { analyse, type Place, withPlace } from './stores.ts'

const { postgres } = new Command('npm run bench:neighbours --')
  .description("Times one tenant's recalls on a server while another makes its heaviest calls.")
  .option('--postgres <url>', 'use this PostgreSQL server in place of SQLite')
  .parse()
  .opts<{ postgres?: string }>()

const RUNS = [1, 2, 3]
const PAUSE_MS = 5

/** Gives an owner's token for each of the two tenants. */
async function prepare(place: Place): Promise<string[]> {
  const store = await open(place)
  try {
    await fillTenant(store, 'heavy')
    const owners = ['heavy', 'quiet'].map((tenant) =>
      store.as({ actor: 'bench', role: 'owner', scope: { tenant } }),
    )
    await owners[1]?.rememberAll(notes(1000))
    await analyse(place)
    const made = owners.map((owner) => owner.tokens.create({ actor: 'bench', role: 'owner' }))
    return (await Promise.all(made)).map(({ token }) => token)
  } finally {
    await store.close()
  }
}

await withPlace(postgres, async (place) => {
  const [heavyToken = '', quietToken = ''] = await prepare(place)
  const server = await startServer(place)
  const heavy = fork(fileURLToPath(new URL('heavy-caller.ts', import.meta.url)), [
    server.url,
    heavyToken,
  ])
  try {
    const quiet = connect({ url: server.url, token: quietToken })
    const recallsDuring = async (work: Promise<unknown>): Promise<number[]> => {
      const times: number[] = []
      let isDone = false
      const done = work.finally(() => {
        isDone = true
      })
      do
        times.push(
          await sleep(PAUSE_MS).then(() =>
            milliseconds(() => quiet.recall('why did the deploy fail?')),
          ),
        )
      while (!isDone)
      await done
      return times
    }
    await recallsDuring(sleep(5000))
    const usual = median(await recallsDuring(sleep(3000)))
    const call = (name: string): Promise<unknown> =>
      name in HEAVY_CALLS && heavy.send(name) ? once(heavy, 'message') : sleep(2000)
    const rows: Record<string, object> = {}
    for (const name of ['nothing', ...Object.keys(HEAVY_CALLS)]) {
      const runs: { times: number[]; took: number }[] = []
      for (const _ of RUNS) {
        const took = milliseconds(() => call(name))
        runs.push({ times: await recallsDuring(took), took: await took })
      }
      const toUsual = (time: number): string => (time / usual).toFixed(1)
      rows[name] = {
        'takes (ms)': Math.round(median(runs.map(({ took }) => took))),
        p95: toUsual(p95(runs.flatMap(({ times }) => times))),
        'slowest, in each run': runs.map(({ times }) => toUsual(Math.max(...times))).join(', '),
      }
    }
    console.log(`The other tenant's recalls, as a ratio to their usual ${usual.toFixed(1)} ms:`)
    console.table(rows)
  } finally {
    heavy.kill()
    await stopServer(server)
  }
})
