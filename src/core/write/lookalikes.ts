import { groupBy } from '../../model/collections.ts'
import type { Probe } from '../../model/conflict/clash.ts'
import { clashBetween, meets, probeFor } from '../../model/conflict/clash.ts'
import type { ParsedNote } from '../../model/conflict/statement.ts'
import { toStatement } from '../../model/conflict/statement.ts'
import { BLOCK_SLOTS, eachPosting } from '../../model/index/postings.ts'
import { lineOf } from '../../model/index/term-list.ts'
import type { Clash } from '../../model/marks/marks.ts'
import type { Kind, Memory } from '../../model/memory/memory.ts'
import { partsOf, placeOf } from '../../model/memory/passage.ts'
import type { Reach } from '../../model/scope.ts'
import { reaches } from '../../model/scope.ts'
import type { Analyser } from '../../model/text/analysis.ts'
import { together } from '../../model/together.ts'
import type { Shelved } from '../../storage/memory/changes.ts'
import type { Lookalike } from '../../storage/memory/lookalikes.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { PostingList } from '../../storage/memory/postings.ts'
import { shelvesSeenFrom } from '../../storage/memory/shelf-choice.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'

/** Only the newest blocks are searched, so a write's cost is bounded. They cover at least 12,288 memories. */
const NEWEST_BLOCKS = 4
const MOST_LOOKALIKES = 12

/** A memory with more than this many terms per shared term is mostly about something else. */
const TERMS_PER_SHARED = 5

/** The most memories to check among those committed between the search and the lock. */
const MOST_MEANWHILE = 200

const LONGEST_TEXT = 600
/** A UTF-16 code unit takes at most three bytes in UTF-8. */
const MOST_BYTES = 3 * LONGEST_TEXT

/** These kinds record what was said or what happened, so a later memory cannot contradict them. */
const RECORDS: readonly Kind[] = ['turn', 'event', 'document']

interface Overlap extends ShelfSlot {
  shared: number
}

interface Candidate {
  older: Lookalike
  /** How many of the new note's terms it has. */
  shared: number
}

/** A new memory that seems to contradict an older one. */
export interface SuspectedConflict {
  newer: Memory
  older: string
  clash: Clash
  /** Whether the older memory has claims, so that a later claim could end it. */
  hasClaims?: boolean
}

export function isNote({ kind, form, text }: Pick<Memory, 'kind' | 'form' | 'text'>): boolean {
  return !form && !RECORDS.includes(kind) && text.length <= LONGEST_TEXT
}

/** Finds the earlier notes that a new note may contradict. The index is searched before the lock is taken. */
export class LookalikeSearch {
  readonly #statement: ParsedNote
  readonly #probe: Probe
  readonly #reach: Reach
  readonly #analyser: Analyser
  #closest: Overlap[] = []
  /** The tenant's newest memory when the index was searched. */
  #searchedThrough = 0
  #candidates: Candidate[] = []

  constructor(text: string, reach: Reach, analyser: Analyser) {
    this.#statement = toStatement(text, analyser)
    this.#probe = probeFor(this.#statement)
    this.#reach = reach
    this.#analyser = analyser
  }

  async searchIndex({ postings, tenants }: Queries): Promise<void> {
    const { terms, fewest } = this.#probe
    if (terms.length === 0) return
    const [lists, through] = await together([
      postings.find(shelvesSeenFrom(this.#reach), terms, NEWEST_BLOCKS),
      tenants.lastMemory(),
    ])
    this.#closest = closestIn(lists, fewest)
    this.#searchedThrough = through
  }

  /** Runs under the lock, so that memories erased since the search are not found. */
  async readCandidates({ lookalikes }: Queries): Promise<void> {
    const reads = [...groupBy(this.#closest, ({ shelf }) => shelf)].map(
      async ([shelf, overlaps]) => {
        const shared = new Map(overlaps.map(({ slot, shared }) => [slot, shared]))
        const found = await lookalikes.inSlots(shelf, [...shared.keys()], MOST_BYTES)
        return found.map((older) => ({ older, shared: shared.get(older.slot) ?? 0 }))
      },
    )
    this.#candidates = (await together(reads)).flat()
  }

  /** Adds the memories committed since the search. Runs no query if there are none. */
  async readLatest({ lookalikes, state }: Tables): Promise<void> {
    const { terms } = this.#probe
    if (terms.length === 0 || state.lastMemory <= this.#searchedThrough) return
    const bounds = { limit: MOST_MEANWHILE, bytes: MOST_BYTES }
    const latest = await lookalikes.after(
      this.#searchedThrough,
      shelvesSeenFrom(this.#reach),
      bounds,
    )
    for (const older of latest) {
      const own = this.#analyser.keywords(older.text)
      this.#candidates.push({ older, shared: terms.filter((term) => own.includes(term)).length })
    }
  }

  /** Does no I/O. `unstored` are this commit's memories, which are in no table yet. */
  clashesOf(newer: Memory, unstored: readonly Shelved[]): SuspectedConflict[] {
    const { terms, fewest } = this.#probe
    const candidates = [...this.#candidates]
    for (const { memory, entry } of unstored) {
      if (memory.seq >= newer.seq || memory.form || !reaches(this.#reach, memory)) continue
      const shared = terms.filter((term) => entry.terms.includes(lineOf(term))).length
      if (shared >= fewest) candidates.push({ older: { length: entry.length, ...memory }, shared })
    }
    return candidates
      .filter(({ shared }) => shared >= fewest)
      .sort((a, b) => b.shared - a.shared || b.older.seq - a.older.seq)
      .slice(0, MOST_LOOKALIKES)
      .filter(({ older, shared }) => older.length <= shared * TERMS_PER_SHARED)
      .flatMap(({ older }) => {
        const clash = this.#clashWith(older, newer)
        return clash ? { newer, older: older.id, clash, hasClaims: older.claimCount > 0 } : []
      })
  }

  #clashWith(older: Lookalike, newer: Memory): Clash | undefined {
    if (!isNote(older) || older.speaker !== newer.speaker) return undefined
    if (areApart(older, newer)) return undefined
    const { body } = partsOf(older)
    if (!meets(body, this.#probe, this.#analyser)) return undefined
    return clashBetween(toStatement(body, this.#analyser), this.#statement)
  }
}

/** A file does not contradict itself, and passages under other headings are about other things. */
function areApart(a: Lookalike, b: Memory): boolean {
  const [one, other] = [placeOf(a), placeOf(b)]
  if (!one || !other) return false
  return one.file === other.file || partsOf(a).headings !== partsOf(b).headings
}

function closestIn(lists: readonly PostingList[], fewest: number): Overlap[] {
  const closest: Overlap[] = []
  const counts = new Uint16Array(BLOCK_SLOTS)
  const blocks = [...groupBy(lists, ({ shelf, block }) => `${shelf}/${block}`).values()]
  for (const inBlock of blocks.sort(([a], [b]) => b.block - a.block)) {
    const [{ shelf, block }] = inBlock
    const enough: number[] = []
    counts.fill(0)
    for (const { list } of inBlock) {
      eachPosting(list, (offset) => {
        counts[offset] = (counts[offset] ?? 0) + 1
        if (counts[offset] === fewest) enough.push(offset)
      })
    }
    for (const offset of Uint16Array.from(enough).sort().reverse()) {
      const shared = counts[offset] ?? 0
      if (shared <= (closest[MOST_LOOKALIKES - 1]?.shared ?? 0)) continue
      const place = closest.findLastIndex((other) => other.shared >= shared) + 1
      closest.splice(place, 0, { shelf, slot: block * BLOCK_SLOTS + offset, shared })
      closest.length = Math.min(closest.length, MOST_LOOKALIKES)
    }
  }
  return closest
}
