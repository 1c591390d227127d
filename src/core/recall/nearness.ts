import type { Corpus } from './corpus.ts'
import { Tally } from './tally.ts'
import { NONE } from './threads.ts'
import { WEIGHTS } from './weights.ts'

const MANY = 50

/** How close the nearest must be for a recall to go by meaning. Among many memories one comes closer by chance, so it takes more if none has a word of the query. */
const LEAST_CLOSENESS = { usually: 0.18, aloneAmongMany: 0.28 }

export interface Nearness {
  /** Of the nearest memories, best first: 0 for an unrelated text, and 1 for the query itself. */
  closeness: ReadonlyMap<number, number>
  /** The embedder's. */
  margin?: number | undefined
  /** Whether a memory still waits for the embedder, or may not be given to it. */
  lacksVector(memory: number): boolean
}

export const WITHOUT_VECTORS: Nearness = { closeness: new Map(), lacksVector: () => true }

/** From 0 for a memory that is no nearer than most, to 1 for the nearest. Empty if none is near. */
function nearestOf(
  { size }: Corpus,
  { closeness }: Nearness,
  hasWords: boolean,
): Map<number, number> {
  const ranked = [...closeness]
  const best = ranked[0]?.[1] ?? 0
  const areMany = size >= MANY
  const enough = LEAST_CLOSENESS[areMany && !hasWords ? 'aloneAmongMany' : 'usually']
  if (best <= enough) return new Map()
  // Among many memories, the usual one is the measure. Among few, most may well be meant.
  const usual = ranked[Math.min(size >> 1, ranked.length - 1)]?.[1] ?? best
  const zero = areMany && usual < best ? Math.max(usual, 0) : enough
  return new Map(
    ranked.flatMap(([memory, close]) =>
      close > zero ? [[memory, (close - zero) / (best - zero)]] : [],
    ),
  )
}

/** What nearness adds to scores. It is shared with neighbours and in a thread, as matching words are. */
export function meaningOf(
  corpus: Corpus,
  nearness: Nearness,
  { unit, matched }: { unit: number; matched: Tally },
): Tally {
  const nearest = nearestOf(corpus, nearness, !matched.isEmpty)
  const { threadOf } = corpus.threads
  const scale = WEIGHTS.meaning * unit * (1 + WEIGHTS.thread)
  const own = new Tally(corpus.docValues.count)
  const bestOfThread = new Map<number, number>()
  // One with no vector is taken to be as near as its words are, so that it does not fall behind.
  const guessed = (nearest.size > 0 ? matched.scored : [])
    .filter((memory) => nearness.lacksVector(memory))
    .map((memory) => [memory, matched.of(memory) / matched.greatest] as const)
  for (const [memory, near] of [...nearest, ...guessed]) {
    if (!corpus.has(memory)) continue
    const gain = scale * near ** WEIGHTS.meaningFalloff
    own.add(memory, gain)
    const thread = threadOf[memory] ?? NONE
    bestOfThread.set(thread, Math.max(bestOfThread.get(thread) ?? 0, gain))
  }
  if (own.isEmpty) return own
  const meaning = new Tally(corpus.docValues.count)
  meaning.addSharesOf(own, corpus)
  for (const memory of own.scored) meaning.add(memory, own.of(memory))
  for (const memory of new Set([...meaning.scored, ...matched.scored])) {
    const thread = threadOf[memory] ?? NONE
    const context = thread === NONE ? own.of(memory) : (bestOfThread.get(thread) ?? 0)
    meaning.add(memory, WEIGHTS.meaningInThread * context)
  }
  return meaning
}
