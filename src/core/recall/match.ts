import { speakerTerm } from '../../model/index/entry.ts'
import { prominence, rarity } from './bm25.ts'
import type { Corpus, Occurrences } from './corpus.ts'
import { NONE, type Threads } from './threads.ts'
import { WEIGHTS } from './weights.ts'

/** How the words of a query match, before any memory is weighed against its surroundings. */
export interface Matches {
  /** The BM25 score of each memory. */
  memories: Float64Array
  /** The BM25 score of each thread, taken as one text. */
  threads: Float64Array
  /** 1 for each memory whose speaker the query names. */
  byNamedSpeaker: Uint8Array
}

export function match(corpus: Corpus, threads: Threads, terms: readonly string[]): Matches {
  const matches: Matches = {
    memories: new Float64Array(corpus.cards.count),
    threads: new Float64Array(threads.lengths.length),
    byNamedSpeaker: new Uint8Array(corpus.cards.count),
  }
  const words = terms.map((term) => ({
    written: corpus.occurrences(term),
    spoken: corpus.occurrences(speakerTerm(term)),
  }))
  const onlyNames = words.every(
    ({ written, spoken }) => spoken.memories.length > 0 || written.memories.length === 0,
  )
  for (const { written, spoken } of words) {
    for (const memory of spoken.memories) matches.byNamedSpeaker[memory] = 1
    // With nothing else to go by, a name asks for what that speaker said and was told.
    if (onlyNames) scoreMemories(matches.memories, corpus, spoken, 1)
    const isName = spoken.memories.length > 0 && !onlyNames
    scoreMemories(matches.memories, corpus, written, isName ? WEIGHTS.nameAsTerm : 1)
    if (!isName) scoreThreads(matches.threads, threads, written)
  }
  return matches
}

function scoreMemories(
  scores: Float64Array,
  { cards, size, averageLength }: Corpus,
  { memories, frequencies }: Occurrences,
  weightInTurns: number,
): void {
  const weight = rarity(memories.length, size)
  memories.forEach((memory, at) => {
    const score = weight * prominence(frequencies[at] ?? 0, cards.length(memory) / averageLength)
    scores[memory] = (scores[memory] ?? 0) + score * (cards.isTurn(memory) ? weightInTurns : 1)
  })
}

function scoreThreads(
  scores: Float64Array,
  { threadOf, lengths }: Threads,
  { memories, frequencies }: Occurrences,
): void {
  const inThread = new Float64Array(lengths.length)
  const holding: number[] = []
  memories.forEach((memory, at) => {
    const thread = threadOf[memory] ?? NONE
    if (thread === NONE) return
    if (inThread[thread] === 0) holding.push(thread)
    inThread[thread] = (inThread[thread] ?? 0) + (frequencies[at] ?? 0)
  })
  const weight = rarity(holding.length, lengths.length)
  const averageLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1
  for (const thread of holding) {
    const relativeLength = (lengths[thread] ?? 0) / averageLength
    scores[thread] =
      (scores[thread] ?? 0) + weight * prominence(inThread[thread] ?? 0, relativeLength)
  }
}
