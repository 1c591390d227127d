import { speakerMarker } from '../../model/index/markers.ts'
import { idf, tfNorm } from './bm25.ts'
import type { Corpus, Occurrences } from './corpus.ts'
import { Tally } from './tally.ts'
import { NONE } from './threads.ts'
import { WEIGHTS } from './weights.ts'
import type { QueryWord } from './words.ts'

/** A word is rare if at most this many memories contain it. This limits how many results a filler word adds. */
const RARE = 3

/** The keyword scores, before neighbouring turns are taken into account. */
export interface Matches {
  /**
   * The BM25 score of each memory. A memory outside any thread also gets the thread bonus, as its own thread, so that
   * notes and turns compete on equal terms.
   */
  memories: Tally
  /** The best BM25 score, without the thread bonus. */
  best: number
  /** The BM25 score of each thread, taken as one text. */
  threads: Tally
  /** The memories whose speaker is named in the query. */
  spoken: Tally
}

export function match(corpus: Corpus, words: readonly QueryWord[]): Matches {
  const matches: Matches = {
    best: 0,
    memories: new Tally(corpus.docValues.count),
    threads: new Tally(corpus.threads.lengths.length),
    spoken: new Tally(corpus.docValues.count),
  }
  const found = words
    .toSorted((a, b) => Number(a.isFiller ?? false) - Number(b.isFiller ?? false))
    .map((word) => ({
      word,
      written: corpus.holders(word),
      spoken: corpus.occurrences(speakerMarker(word.term)),
    }))
  const onlyNames = found.every(
    ({ word, written, spoken }) =>
      spoken.memories.length > 0 || written.memories.length === 0 || word.isFiller,
  )
  for (const { word, written, spoken } of found) {
    for (const memory of spoken.memories) matches.spoken.add(memory, 1)
    // If the query has only names, it matches what that speaker said and was told.
    if (onlyNames) score(matches, corpus, spoken, word)
    const isGreeting = spoken.memories.length > 0 && !onlyNames
    score(matches, corpus, written, word, isGreeting)
  }
  for (const { weight, forms } of words) {
    const piece = { weight: weight * WEIGHTS.piece, isFiller: true }
    for (const term of forms?.pieces ?? []) score(matches, corpus, corpus.occurrences(term), piece)
  }
  return matches
}

/** In turns, a speaker's name is mostly a greeting, and counts for little as a word. */
function score(
  matches: Matches,
  corpus: Corpus,
  occurrences: Occurrences,
  { weight, isFiller, findsIfRare }: Omit<QueryWord, 'term' | 'share'>,
  isGreeting = false,
): void {
  const { docValues, averageLength, threads } = corpus
  const { memories, frequencies } = occurrences
  const { inThreads, idfs } = spreadOf(corpus, occurrences)
  const asThread = 1 + WEIGHTS.thread
  const share = WEIGHTS.idfInThreads
  const worth = weight * ((1 - share) * idfs.memories + share * idfs.threads)
  const onlyAdds = isFiller && !(findsIfRare && memories.length <= RARE)
  for (let at = 0; at < memories.length; at++) {
    const memory = memories[at] ?? 0
    if (onlyAdds && !isFound(matches, corpus, memory)) continue
    const counted = isGreeting && docValues.isTurn(memory) ? WEIGHTS.greeting * worth : worth
    const length = docValues.length(memory) / averageLength
    const scale = threads.turns === 0 || threads.threadOf[memory] === NONE ? asThread : 1
    const total = matches.memories.add(
      memory,
      scale * counted * tfNorm(frequencies[at] ?? 0, length),
    )
    if (total > matches.best * scale) matches.best = total / scale
  }
  if (isGreeting) return
  for (const thread of inThreads.scored) {
    if (isFiller && matches.threads.of(thread) === 0) continue
    const length = (threads.lengths[thread] ?? 0) / threads.averageLength
    matches.threads.add(thread, weight * idfs.threads * tfNorm(inThreads.of(thread), length))
  }
}

function isFound({ memories, threads }: Matches, corpus: Corpus, memory: number): boolean {
  if (memories.of(memory) > 0) return true
  return !threads.isEmpty && threads.of(corpus.threads.threadOf[memory] ?? NONE) > 0
}

/** A term's idf among memories, and among threads. A memory outside any thread counts as one thread. */
function spreadOf(
  { size, threads }: Corpus,
  { memories, frequencies }: Occurrences,
): { inThreads: Tally; idfs: Record<'memories' | 'threads', number> } {
  const inThreads = new Tally(threads.lengths.length)
  let alone = memories.length
  for (let at = 0; threads.turns > 0 && at < memories.length; at++) {
    const thread = threads.threadOf[memories[at] ?? 0] ?? NONE
    if (thread === NONE) continue
    inThreads.add(thread, frequencies[at] ?? 0)
    alone--
  }
  const units = size - threads.turns + threads.lengths.length
  return {
    inThreads,
    idfs: {
      memories: idf(memories.length, size),
      threads: idf(alone + inThreads.scored.length, units),
    },
  }
}
