import { type Handle, type MemoryInput, open } from 'asknown'
import { Command } from 'commander'
import { chunks } from '../src/model/collections.ts'
import { LIMITS } from '../src/model/limits.ts'
import { reportConflicts } from './conflicts.ts'
import { ratio, sideBySide } from './measure.ts'
import { analyse, withPlace } from './stores.ts'

const { postgres } = new Command('npm run bench:facts --')
  .description('Measures conflict detection, and how the cost of a fact grows.')
  .option('--postgres <url>', 'time this PostgreSQL server in place of SQLite')
  .parse()
  .opts<{ postgres?: string }>()

const ROUNDS = Array.from({ length: 21 }, (_, round) => round)

const claim = (key: string, at: number): MemoryInput => ({
  text: `Reading ${at} of ${key}`,
  kind: 'decision',
  validFrom: new Date(Date.UTC(2020, 0, 1, at)),
  claims: [{ key, value: at }],
})

const series = (length: number, make: (at: number) => MemoryInput): MemoryInput[] =>
  Array.from({ length }, (_, at) => make(at))

/** A store of its own that holds these memories, for the length of `work`. */
function withStore(inputs: MemoryInput[], work: (memory: Handle) => Promise<void>): Promise<void> {
  return withPlace(postgres, async (place) => {
    const store = await open(place)
    try {
      const memory = store.as({ actor: 'bench', role: 'owner', scope: { user: 'one' } })
      for (const batch of chunks(inputs, LIMITS.batch)) await memory.rememberAll(batch)
      await analyse(place)
      await work(memory)
    } finally {
      await store.close()
    }
  })
}

function compare(title: string, large: MemoryInput[], small: MemoryInput[]): Promise<void> {
  const calls: Record<string, (memory: Handle, round: number) => Promise<unknown>> = {
    fact: (memory) => memory.fact('gauge0'),
    history: (memory) => memory.history('gauge0', { limit: 10 }),
    recall: (memory) => memory.recall('gauge0'),
    recallFor: (memory) => memory.recallFor([{ role: 'user', content: 'gauge0?' }]),
    brief: (memory) => memory.brief(),
    profile: (memory) => memory.profile(),
    persona: (memory) => memory.persona.get(),
    topics: (memory) => memory.topics(),
    'one more claim': (memory, round) => memory.remember(claim('gauge0', 20_000 + round)),
  }
  return withStore(large, (first) =>
    withStore(small, async (second) => {
      const row: Record<string, string> = {}
      for (const [name, call] of Object.entries(calls)) {
        const timed = (memory: Handle) => (round: number) => call(memory, round)
        row[name] = ratio(await sideBySide(ROUNDS, timed(first), timed(second)))
      }
      console.log(`\n${title}:`)
      console.table(row)
    }),
  )
}

await reportConflicts('tuning')
await reportConflicts('held-out')

const onOneKey = (at: number): MemoryInput => claim('gauge0', at)
await compare(
  '20,000 / 2,000 claims on the key (10 is linear)',
  series(20_000, onOneKey),
  series(2000, onOneKey),
)

const onOwnKey = (at: number): MemoryInput => claim(`gauge${at}`, at % 1000)
await compare(
  'Among 100,000 / 100 facts (1 is flat)',
  series(100_000, onOwnKey),
  series(100, onOwnKey),
)
