import type { DocValues } from '../../model/index/doc-values.ts'
import { idf, tfNorm } from './bm25.ts'
import type { Corpus } from './corpus.ts'
import type { Nearness } from './nearness.ts'
import type { Query } from './query.ts'
import { Tally } from './tally.ts'
import type { QueryWord } from './words.ts'

/**
 * The relevance floors. Like the best chance match, they rise with the logarithm of the number of memories plus
 * `padding`. They were tuned on half of the ordinary prompts in `bench/prompts`, with 1 to 440 notes.
 */
export const FLOORS = {
  /** The unit is the score of a word that only one memory contains. */
  words: { base: 0.47, rise: 0.15, padding: 4 },
  /** On the embedder's calibrated scale, where an unrelated text is 0 and the same text 1. */
  meaning: { base: 0.11, rise: 0.045, padding: 10 },
  /** What each such unit adds to a memory's closeness in meaning. */
  wordInMeaning: 0.08,
  /** With an embedder, a match on words alone must reach this multiple of the word floor. */
  wordsAlone: 2,
  /** The weight of a name or an identifier. */
  name: 1.5,
  /** The bonus for containing all of the prompt's words, however few they are. */
  coverage: 0.65,
  /** The penalty, by logarithm, for words that no memory contains. They suggest that the prompt is on another subject. */
  unknownWords: 0.25,
  /** A memory further behind the best is left out, unless it reaches `beyondDoubt`. Both are multiples of the floor. */
  gap: { words: 0.18, meaning: 0.06 },
  beyondDoubt: 2.2,
  /** A long prompt shares words with many memories, so even one beyond doubt needs this share of the best relevance. */
  shareOfBest: 0.5,
}

/** Smoothing: idf is computed as if there were this many more memories, since a small corpus says little about it. */
const PADDING = 20

/** Among fewer memories than this, a runner-up seldom reaches the floor by chance, so the allowed gap widens. */
const CROWD = 90

/** The floors stop rising at this many memories, since further ones are mostly more of the same. */
const MOST_RIVALS = 2000

interface Evidence {
  evidence: Tally
  /** The score of a memory that contains every word. */
  all: number
  /** The penalty for unknown words. */
  doubt: number
}

/** The memories that a memory is compared with. */
interface Peers {
  size: number
  averageLength: number
  /** Default: all of the corpus. */
  include?(memory: number): boolean
}

/**
 * How relevant memories are to a query, on an absolute scale where 1 is the floor. A ranking says only which memory is
 * best, even if none is relevant. Notes are judged among notes alone, so that a long chat history cannot bury them.
 */
export class Relevance {
  readonly #docValues: DocValues
  readonly #ofTurns: Scale
  readonly #ofNotes: Scale

  /** `timely` has the memories of the periods that the query names. */
  constructor(corpus: Corpus, query: Query, nearness: Nearness, timely: Tally) {
    const { docValues, size, averageLength, notes } = corpus
    const among = (peers: Peers): Scale => new Scale(corpus, peers, { query, nearness, timely })
    const isMixed = notes.size > 0 && notes.size < size
    this.#docValues = docValues
    this.#ofTurns = among({ size, averageLength })
    this.#ofNotes = isMixed
      ? among({ ...notes, include: (memory) => !docValues.isTurn(memory) })
      : this.#ofTurns
  }

  of(memory: number): number {
    return (this.#docValues.isTurn(memory) ? this.#ofTurns : this.#ofNotes).of(memory)
  }

  /** The hits that are not far behind the best of their peers. */
  nearBest<Hit extends { place: number; relevance: number }>(hits: readonly Hit[]): Hit[] {
    const isNote = ({ place }: Hit): boolean => !this.#docValues.isTurn(place)
    const leastOn = (scale: Scale, some: readonly Hit[]): number =>
      scale.leastBeside(Math.max(...some.map(({ place }) => scale.of(place))))
    const leastForTurn = leastOn(this.#ofTurns, hits)
    const leastForNote = leastOn(this.#ofNotes, hits.filter(isNote))
    return hits.filter((hit) => hit.relevance >= (isNote(hit) ? leastForNote : leastForTurn))
  }
}

/** Relevance among one set of peers. */
class Scale {
  readonly #nearness: Nearness
  readonly #timely: Tally | undefined
  readonly #meaningFloor: number
  readonly #gap: number
  readonly #parts: readonly (Evidence & { floor: number })[]

  constructor(
    corpus: Corpus,
    peers: Peers,
    { query, nearness, timely }: { query: Query; nearness: Nearness; timely: Tally },
  ) {
    const rivals = Math.min(peers.size, MOST_RIVALS)
    const floorOf = ({ base, rise, padding }: typeof FLOORS.words, tries = 1): number =>
      base + rise * Math.log((rivals + padding) * tries)
    this.#nearness = nearness
    // "What did we do yesterday?" asks for a period, and "that is all for today" does not.
    this.#timely = query.isOnlyPeriod && query.asksWhatWas ? timely : undefined
    this.#meaningFloor = floorOf(FLOORS.meaning) + (nearness.margin ?? 0)
    this.#gap =
      FLOORS.gap[nearness.closeness.size > 0 ? 'meaning' : 'words'] *
      Math.max(1, CROWD / (rivals + FLOORS.meaning.padding)) ** 1.5
    // Each further part of a long prompt adds chance matches, and is less likely to be the question.
    this.#parts = query.parts.map((words, at) => ({
      ...evidenceOf(corpus, peers, words),
      floor: floorOf(FLOORS.words, (at + 1) ** 2),
    }))
  }

  of(memory: number): number {
    if ((this.#timely?.of(memory) ?? 0) >= 1) return FLOORS.beyondDoubt
    let [words, evidence] = [0, 0]
    for (const part of this.#parts) {
      const own = part.evidence.of(memory)
      words = Math.max(
        words,
        (own + FLOORS.coverage * Math.min(1, own / part.all) ** 2 - part.doubt) / part.floor,
      )
      evidence = Math.max(evidence, own)
    }
    if (this.#nearness.lacksVector(memory)) return words
    const meaning = (this.#nearness.closeness.get(memory) ?? 0) + FLOORS.wordInMeaning * evidence
    return Math.max(meaning / this.#meaningFloor, words / FLOORS.wordsAlone)
  }

  /** The least relevance that a hit needs, given that of the best hit. */
  leastBeside(best: number): number {
    return Math.min(best - this.#gap, Math.max(FLOORS.beyondDoubt, FLOORS.shareOfBest * best))
  }
}

/** BM25, in units of a word that only one memory contains. An answer gets a share of its question's score. */
function evidenceOf(corpus: Corpus, peers: Peers, words: readonly QueryWord[]): Evidence {
  const { docValues } = corpus
  const { averageLength, include } = peers
  const size = peers.size + PADDING
  const own = new Tally(docValues.count)
  let [unknown, all] = [0, 0]
  for (const word of words.filter(({ isFiller }) => !isFiller)) {
    const { memories, frequencies } = corpus.holders(word)
    const holders = include ? memories.filter(include).length : memories.length
    if (holders === 0) unknown += word.weight * word.share
    const rarity = idf(holders || 1, size) / idf(1, size)
    const worth = word.weight * word.share * rarity * (word.isName ? FLOORS.name : 1)
    all += worth
    for (let at = 0; at < memories.length; at++) {
      const memory = memories[at] ?? 0
      own.add(
        memory,
        worth * tfNorm(frequencies[at] ?? 0, docValues.length(memory) / averageLength),
      )
    }
  }
  const shares = new Tally(docValues.count)
  if (!include) shares.addSharesOf(own, corpus)
  for (const turn of shares.scored) own.add(turn, shares.of(turn))
  // A small corpus lacks most words anyway, so its penalty is smaller.
  const expected = peers.size / (peers.size + PADDING / 2)
  return {
    evidence: own,
    all: all || 1,
    doubt: FLOORS.unknownWords * Math.log(1 + unknown) * expected,
  }
}
