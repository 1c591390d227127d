import type { Corpus } from './corpus.ts'
import { Tally } from './tally.ts'
import { NONE } from './threads.ts'
import { WEIGHTS } from './weights.ts'

const MANY = 50

/**
 * The closeness that the nearest memory needs for vectors to be used at all. Among many memories some are close by
 * chance, so the threshold is higher if no memory has a word of the query.
 */
const LEAST_CLOSENESS = { usually: 0.18, aloneAmongMany: 0.28 }

export interface Nearness {
  /** For the nearest memories, best first: 0 for an unrelated text, and 1 for the query itself. */
  closeness: ReadonlyMap<number, number>
  /** The embedder's addition to the relevance floor. */
  margin?: number | undefined
  /** Whether a memory is not embedded yet, or may not be sent to the embedder. */
  lacksVector(memory: number): boolean
}

export const WITHOUT_VECTORS: Nearness = { closeness: new Map(), lacksVector: () => true }

/** Rescales closeness: 0 for a typical memory, and 1 for the nearest. Empty if no memory is close enough. */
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
  // Among many memories, the median is the zero point. Among few, most of them may be relevant.
  const usual = ranked[Math.min(size >> 1, ranked.length - 1)]?.[1] ?? best
  const zero = areMany && usual < best ? Math.max(usual, 0) : enough
  return new Map(
    ranked.flatMap(([memory, close]) =>
      close > zero ? [[memory, (close - zero) / (best - zero)]] : [],
    ),
  )
}

/** The scores from vector similarity. Like keyword scores, they spread to neighbouring turns and within a thread. */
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
  // A memory with no vector uses its keyword score as its nearness, so that it does not fall behind.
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
