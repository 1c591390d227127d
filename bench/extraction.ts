import { readFileSync } from 'node:fs'
import { type Handle, type ModelOptions, open, type StatedClaim } from 'asknown'
import { Command } from 'commander'
import { groupBy } from '../src/model/collections.ts'
import { inScratchFolder } from './measure.ts'

interface Label {
  key: string
  op?: 'end'
  value: string
  /** A year, a month or a day. */
  from?: string
}

interface Labelled {
  text: string
  trap?: string
  claims: Label[]
}

interface Outcome extends Labelled {
  /** The claims that count at once, and those that wait for review. */
  admitted: StatedClaim[]
  held: StatedClaim[]
}

const SAID = '2026-06-15T12:00:00.000Z'

const command = new Command('npm run bench:extraction --')
  .description('Measures the precision and recall of extraction, on model-labelled turns.')
  .option('--models <file>', 'JSON that names an extractor (default: the built-in one)')
  .option('--admit <claims>', 'own or literal', 'own')
  .option('--every <count>', 'take only every so many turns of the held-out set', Number)
  .option('--errors', 'print each wrong claim')
  .parse()
const {
  models: file,
  admit,
  every,
  errors,
} = command.opts<{
  models?: string
  admit: 'own' | 'literal'
  every?: number
  errors?: boolean
}>()
const models: ModelOptions | undefined = file && JSON.parse(readFileSync(file, 'utf8'))

const isSame = (label: Label, { key, op, value = label.value }: StatedClaim): boolean =>
  label.key === key &&
  (label.op ?? 'set') === op &&
  label.value.toLowerCase() === String(value).toLowerCase()

/** An ending counts only where its value held, so that value is claimed first. */
async function outcomeOf(
  turn: Labelled,
  memory: Handle,
  ready: () => Promise<void>,
): Promise<Outcome> {
  for (const { key, value } of turn.claims.filter(({ op }) => op === 'end')) {
    if (key.endsWith('likes')) await memory.keys.define(key, { many: true })
    await memory.remember({
      text: value,
      origin: 'agent',
      observedAt: '2000-01-01',
      claims: [{ key, value }],
    })
  }
  await memory.capture([turn.text], { thread: 'one', observedAt: SAID })
  await ready()
  const quotes = (await memory.list()).items.filter(({ form }) => form === 'quote')
  const stories = await Promise.all(quotes.map(({ id }) => memory.why(id)))
  const claimsOf = (waits: boolean): StatedClaim[] =>
    stories.flatMap(({ standing, claims }) => ((standing === 'pending') === waits ? claims : []))
  return { ...turn, admitted: claimsOf(false), held: claimsOf(true) }
}

function report(set: string, outcomes: readonly Outcome[]): void {
  const isRight = ({ claims }: Outcome, claim: StatedClaim): boolean =>
    claims.some((label) => isSame(label, claim))
  const wrongIn = (one: Outcome): StatedClaim[] =>
    one.admitted.filter((claim) => !isRight(one, claim))
  const admitted = outcomes.flatMap((one) => one.admitted).length
  const right = admitted - outcomes.flatMap(wrongIn).length
  const labels = outcomes.flatMap(({ claims, admitted }) =>
    claims.map((label) => ({ label, found: admitted.find((claim) => isSame(label, claim)) })),
  )
  const found = labels.filter((one) => one.found)
  const dated = found.filter(({ label, found }) => found?.validFrom.startsWith(label.from ?? SAID))
  const traps = outcomes.filter(({ trap }) => trap)
  const held = outcomes.flatMap((one) => one.held.map((claim) => isRight(one, claim)))
  const byKey = [...groupBy(labels, ({ label }) => label.key)].map(
    ([key, some]) => `${key} ${some.filter((one) => one.found).length}/${some.length}`,
  )
  const share = (part: number, whole: number): string =>
    `${(part / whole).toFixed(3)} (${part}/${whole})`
  console.log(`${set}: ${outcomes.length} turns
  precision ${share(right, admitted)}, recall ${share(found.length, labels.length)}
  right start ${share(dated.length, found.length)}
  traps with a wrong fact ${traps.filter((one) => wrongIn(one).length > 0).length}/${traps.length}
  held for review ${held.length}, of which right ${held.filter(Boolean).length}
  found: ${byKey.sort().join(', ')}`)
  for (const one of errors ? outcomes : []) {
    for (const { op, key, value } of wrongIn(one))
      console.log(`  wrong: ${op} ${key}=${value} in ${JSON.stringify(one.text)}`)
  }
}

for (const set of every ? ['held-out'] : ['tuning', 'held-out']) {
  const lines = readFileSync(new URL(`extraction/${set}.jsonl`, import.meta.url), 'utf8').trim()
  const turns = lines.split('\n').filter((_, at) => at % (every ?? 1) === 0)
  await inScratchFolder(async (location) => {
    const store = await open({ location, models, admit, background: false })
    const outcomes: Outcome[] = []
    for (const [at, line] of turns.entries()) {
      const memory = store.as({ actor: 'bench', role: 'owner', scope: { user: `${at}` } })
      outcomes.push(await outcomeOf(JSON.parse(line), memory, store.ready))
    }
    report(set, outcomes)
    await store.close()
  })
}
