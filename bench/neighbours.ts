import { setTimeout as sleep } from 'node:timers/promises'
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
  try {
    const heavy = connect({ url: server.url, token: heavyToken })
    const quiet = connect({ url: server.url, token: quietToken })
    const recallsDuring = async (work: Promise<unknown>): Promise<number[]> => {
      const times: number[] = []
      let isDone = false
      const done = work.finally(() => {
        isDone = true
      })
      // The client encodes a batch in this process, which is not the server's time.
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
    const calls: typeof HEAVY_CALLS = { nothing: () => sleep(2000), ...HEAVY_CALLS }
    const rows: Record<string, object> = {}
    for (const [name, call] of Object.entries(calls)) {
      const runs: { times: number[]; took: number }[] = []
      for (const _ of RUNS) {
        const took = milliseconds(() => call(heavy))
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
    await stopServer(server)
  }
})
