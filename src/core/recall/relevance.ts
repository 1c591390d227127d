import type { DocValues } from '../../model/index/doc-values.ts'
import { idf, tfNorm } from './bm25.ts'
import type { Corpus } from './corpus.ts'
import type { Nearness } from './nearness.ts'
import type { Query } from './query.ts'
import { Tally } from './tally.ts'
import type { QueryWord } from './words.ts'

/**
 * The floors, which rise with the logarithm of the number of memories and some `padding`, as the best match by chance does.
 * They were set on half of the ordinary prompts in `bench/prompts`, with 1 to 440 notes.
 */
export const FLOORS = {
  /** In words that only one memory has. */
  words: { base: 0.47, rise: 0.15, padding: 4 },
  /** On the embedder's calibrated scale, where an unrelated text is 0 and the same text 1. */
  meaning: { base: 0.11, rise: 0.045, padding: 10 },
  /** What each such word adds to a memory's meaning. */
  wordInMeaning: 0.08,
  /** Beside an embedder, words alone must be so many times their floor. */
  wordsAlone: 2,
  /** What a name or an identifier counts as. */
  name: 1.5,
  /** What it adds to have all that the prompt says, however little that is. */
  coverage: 0.65,
  /** What the words that no memory has take away, by their logarithm: the prompt is about something else. */
  unknownWords: 0.25,
  /** A memory that is further behind the best is left out, unless it is `beyondDoubt`. Both are in floors. */
  gap: { words: 0.18, meaning: 0.06 },
  beyondDoubt: 2.2,
  /** A long prompt shares some words with many memories, so even that needs this share of the best. */
  shareOfBest: 0.5,
}

/** A word's rarity is judged as if there were so many more memories, since a few say little of it. */
const PADDING = 20

/** Among fewer memories than this, a second that clears the floor is seldom chance, and the gap widens. */
const CROWD = 90

/** Beyond this many, more memories are mostly more of the same. */
const MOST_RIVALS = 2000

interface Evidence {
  evidence: Tally
  /** What a memory with every word would have. */
  all: number
  /** What the unknown words take away. */
  doubt: number
}

/** The memories that one is compared with. */
interface Peers {
  size: number
  averageLength: number
  /** Default: all of the corpus. */
  include?(memory: number): boolean
}

/**
 * How far memories bear on a query at all, where 1 is the floor. A ranking says only which is best, also where none does.
 * A note is judged among notes alone, so that it reaches a user however much that user has chatted.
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

  /** Those that are not far behind the best of their peers. */
  nearBest<Hit extends { place: number; relevance: number }>(hits: readonly Hit[]): Hit[] {
    const isNote = ({ place }: Hit): boolean => !this.#docValues.isTurn(place)
    const bestOf = (some: readonly Hit[]): number =>
      Math.max(...some.map(({ relevance }) => relevance))
    const leastForTurn = this.#ofTurns.leastBeside(bestOf(hits))
    const leastForNote = this.#ofNotes.leastBeside(bestOf(hits.filter(isNote)))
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
    // Each further part of a long prompt is one more chance, and less likely to be what is asked.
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

  /** The least relevance that is worth a place beside the best. */
  leastBeside(best: number): number {
    return Math.min(best - this.#gap, Math.max(FLOORS.beyondDoubt, FLOORS.shareOfBest * best))
  }
}

/** BM25, in units of a word that only one memory has. An answer shares in that of its question. */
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
  // A few memories lack most words anyway.
  const expected = peers.size / (peers.size + PADDING / 2)
  return {
    evidence: own,
    all: all || 1,
    doubt: FLOORS.unknownWords * Math.log(1 + unknown) * expected,
  }
}
