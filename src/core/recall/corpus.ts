import { groupBy } from '../../model/collections.ts'
import { CARD_BYTES, Cards } from '../../model/index/cards.ts'
import { BLOCK_SLOTS, eachPosting } from '../../model/index/postings.ts'
import type { Deck } from '../../storage/memory/decks.ts'
import type { PostingList } from '../../storage/memory/postings.ts'

/**
 * The memories that one recall can see, numbered from 0 across their shelves. Every statistic of
 * ranking comes from these alone.
 */
export class Corpus {
  readonly cards: Cards
  /** How many memories it has, not counting erased ones and those learned after `lastSeq`. */
  readonly size: number
  readonly averageLength: number
  /** Where each shelf's numbers start. */
  readonly starts: ReadonlyMap<number, number>
  readonly #lists: ReadonlyMap<string, PostingList[]>
  readonly #lastSeq: number

  constructor(decks: readonly Deck[], lists: readonly PostingList[], lastSeq: number) {
    this.cards = new Cards(Buffer.concat(decks.map(({ cards }) => cards)))
    this.#lists = groupBy(lists, ({ term }) => term)
    this.#lastSeq = lastSeq

    const starts = new Map<number, number>()
    let next = 0
    for (const { shelf, cards } of decks) {
      if (!starts.has(shelf)) starts.set(shelf, next)
      next += cards.length / CARD_BYTES
    }
    this.starts = starts

    let size = 0
    let totalLength = 0
    for (let memory = 0; memory < this.cards.count; memory++) {
      if (!this.has(memory)) continue
      size++
      totalLength += this.cards.length(memory)
    }
    this.size = size
    this.averageLength = totalLength / size || 1
  }

  has(memory: number): boolean {
    const seq = this.cards.seq(memory)
    return seq !== 0 && seq <= this.#lastSeq
  }

  /** The memories that hold a term, and how often each does. */
  occurrences(term: string): Occurrences {
    const found: Occurrences = { memories: [], frequencies: [] }
    for (const { shelf, block, list } of this.#lists.get(term) ?? []) {
      const start = (this.starts.get(shelf) ?? 0) + block * BLOCK_SLOTS
      eachPosting(list, (offset, frequency) => {
        if (!this.has(start + offset)) return
        found.memories.push(start + offset)
        found.frequencies.push(frequency)
      })
    }
    return found
  }
}

export interface Occurrences {
  memories: number[]
  frequencies: number[]
}
