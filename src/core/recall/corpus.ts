import { unique } from '../../model/collections.ts'
import { DOC_VALUE_BYTES, DocValues } from '../../model/index/doc-values.ts'
import { TRAITS } from '../../model/index/entry.ts'
import { BLOCK_SLOTS, eachPosting, postingsIn } from '../../model/index/postings.ts'
import type { ShelfDocValues } from '../../storage/memory/doc-value-pages.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Slots } from '../../storage/memory/old-versions.ts'
import type { PostingList } from '../../storage/memory/postings.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import { type Threads, threadsOf } from './threads.ts'
import type { QueryWord } from './words.ts'

/** Which memories on the shelves are visible at a given valid time and known time. */
export interface Sight {
  /** The `seq` of the newest memory at the known time. */
  lastSeq: number
  /** The memories that were outside their valid time, or hidden by a mark. */
  hidden: readonly ShelfSlot[]
  /**
   * The slots of the memories with current claims. Any other memory with claims on these shelves is an old version. Old
   * versions count in the statistics, as they would if this moment were queried later.
   */
  current: readonly Slots[]
  onlyClaimants?: boolean
}

/**
 * The memories that one recall can see, numbered from 0 across their shelves. Every statistic of
 * ranking comes from these alone.
 */
export class Corpus {
  readonly docValues: DocValues
  /** The number of memories, without erased and hidden ones. */
  readonly size: number
  readonly averageLength: number
  /** The same statistics for the memories that are not turns. */
  readonly notes: { size: number; averageLength: number }
  /** The `seq` of the newest memory. */
  readonly newest: number
  /** Whether any memory on its shelves makes a claim. */
  readonly hasClaims: boolean
  /** Where each shelf's numbers start. */
  readonly starts: ReadonlyMap<number, number>
  readonly threads: Threads
  readonly #lists: ReadonlyMap<string, PostingList[]>
  readonly #occurrences = new Map<string, Occurrences>()
  readonly #absent: Uint8Array
  readonly #old: Uint8Array

  /** `lists` has the postings by term. Add a term's postings before asking for its occurrences, which are cached. */
  constructor(
    byShelf: readonly ShelfDocValues[],
    lists: ReadonlyMap<string, PostingList[]>,
    sight: Sight,
  ) {
    const docValues = DocValues.of(byShelf.map((one) => one.bytes))
    const starts = startsOf(byShelf)
    const absent = new Uint8Array(docValues.count)
    for (const { shelf, slot } of sight.hidden) absent[(starts.get(shelf) ?? 0) + slot] = 1

    const { size, totalLength, notes, turns, newest, hasClaims } = docValues.survey(absent, sight)
    this.docValues = docValues
    this.size = size
    this.newest = newest
    this.averageLength = totalLength / size || 1
    this.notes = { size: notes.size, averageLength: notes.totalLength / notes.size || 1 }
    this.hasClaims = hasClaims
    this.starts = starts
    this.#lists = lists
    this.#absent = absent
    this.#old = new Uint8Array(sight.current.length > 0 ? docValues.count : 0)
    for (const { shelf, slots } of sight.current) {
      const start = starts.get(shelf) ?? 0
      const length = byShelf.find((one) => one.shelf === shelf)?.bytes.length ?? 0
      this.#old.fill(1, start, start + length / DOC_VALUE_BYTES)
      for (const slot of slots) this.#old[start + slot] = 0
    }
    this.threads = threadsOf(this, turns)
  }

  /** The number of the memory in a slot. */
  numberOf({ shelf, slot }: ShelfSlot): number {
    return (this.starts.get(shelf) ?? 0) + slot
  }

  isOn({ id, slots }: Shelf, memory: number): boolean {
    const slot = memory - this.numberOf({ shelf: id, slot: 0 })
    return slot >= 0 && slot < slots
  }

  isOldVersion(memory: number): boolean {
    return memory < this.#old.length && this.#old[memory] === 1 && this.docValues.hasClaims(memory)
  }

  has(memory: number): boolean {
    return this.#absent[memory] === 0
  }

  /** The memories that contain a word in any of its forms, with its frequency in each. */
  holders({ term, forms }: QueryWord): Occurrences {
    const exact = this.occurrences(term)
    if (!forms) return exact
    const core = unique(forms.core).map((piece) => this.occurrences(piece).memories)
    const stemmed = this.occurrences(forms.stem)
    if (stemmed.memories.length === 0 && !core[0]?.length) return exact
    const pieces = new Uint8Array(this.docValues.count)
    for (const memories of core)
      for (const memory of memories) pieces[memory] = (pieces[memory] ?? 0) + 1
    const times = new Map(
      [...(core[0] ?? [])].filter((one) => pieces[one] === core.length).map((one) => [one, 1]),
    )
    for (const { memories, frequencies } of [exact, stemmed])
      for (const [at, memory] of memories.entries()) times.set(memory, frequencies[at] ?? 1)
    return { memories: Int32Array.from(times.keys()), frequencies: Int32Array.from(times.values()) }
  }

  /** Whether most of its memories are not English. */
  get isMostlyForeign(): boolean {
    let count = 0
    for (let memory = 0; memory < this.docValues.count; memory++)
      if (this.has(memory) && this.docValues.hasTrait(memory, TRAITS.notEnglish)) count++
    return 2 * count > this.size
  }

  /** The memories that contain a term, with its frequency in each. */
  occurrences(term: string): Occurrences {
    const known = this.#occurrences.get(term)
    if (known) return known
    const lists = this.#lists.get(term) ?? []
    const most = lists.reduce((sum, { list }) => sum + postingsIn(list), 0)
    const [memories, frequencies] = [new Int32Array(most), new Int32Array(most)]
    const absent = this.#absent
    let count = 0
    for (const { shelf, block, list } of lists) {
      const start = (this.starts.get(shelf) ?? 0) + block * BLOCK_SLOTS
      eachPosting(list, (offset, frequency) => {
        if (absent[start + offset] !== 0) return
        memories[count] = start + offset
        frequencies[count++] = frequency
      })
    }
    const found = {
      memories: memories.subarray(0, count),
      frequencies: frequencies.subarray(0, count),
    }
    this.#occurrences.set(term, found)
    return found
  }
}

export interface Occurrences {
  memories: Int32Array
  frequencies: Int32Array
}

function startsOf(byShelf: readonly ShelfDocValues[]): Map<number, number> {
  const starts = new Map<number, number>()
  let next = 0
  for (const { shelf, bytes } of byShelf) {
    starts.set(shelf, next)
    next += bytes.length / DOC_VALUE_BYTES
  }
  return starts
}
