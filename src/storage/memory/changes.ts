import type { Claim } from '../../model/facts/claim.ts'
import { toDocValues } from '../../model/index/doc-values.ts'
import type { IndexEntry } from '../../model/index/entry.ts'
import type { Writer } from '../../model/trust/writer.ts'
import { inSteps } from '../sql/table.ts'
import type { Citation } from './citations.ts'
import type { Extraction } from './extractions.ts'
import type { PlacedMark } from './marks.ts'
import type { StoredMemory } from './memory-row.ts'
import type { Shelf } from './shelves.ts'
import type { Look } from './sightings.ts'
import type { Queries } from './tables.ts'
/** A new memory with its index entry. */
export interface Shelved extends StoredMemory {
  entry: IndexEntry
}

/** The rows that some writes add to a store. The changes of many calls can be merged and applied together. */
export class Changes {
  readonly memories: Shelved[] = []
  readonly citations: Citation[] = []
  readonly sightings: Look[] = []
  readonly claims: Claim[] = []
  readonly marks: PlacedMark[] = []
  readonly extractions: Extraction[] = []
  /** The shelves and the writers that are new or changed, by `readersOf` and by `writerKey`. */
  readonly shelves = new Map<string, Shelf>()
  readonly writers = new Map<string, Writer>()

  /** Merges in the changes of a later call. */
  include(later: Changes): void {
    append(this.memories, later.memories)
    append(this.citations, later.citations)
    append(this.sightings, later.sightings)
    append(this.claims, later.claims)
    append(this.marks, later.marks)
    append(this.extractions, later.extractions)
    for (const [key, shelf] of later.shelves) this.shelves.set(key, shelf)
    for (const [key, writer] of later.writers) this.writers.set(key, writer)
  }

  /** Costs a flight only if the change is large, or if pending postings are due to be merged. */
  async applyTo(tables: Queries): Promise<void> {
    const { transaction } = tables
    tables.shelves.save([...this.shelves.values()])
    tables.writers.save([...this.writers.values()])
    await inSteps(transaction, this.memories, (some) => {
      tables.memories.insert(some)
      tables.docValues.add(
        some.map(({ memory, filing: { shelf, slot }, entry }) => ({
          shelf,
          slot,
          bytes: toDocValues(memory, entry),
        })),
      )
    })
    await inSteps(transaction, this.citations, (some) => tables.citations.insert(some))
    await inSteps(transaction, this.claims, (some) => tables.claims.insert(some))
    await inSteps(transaction, this.marks, (some) => tables.marks.insert(some))
    await inSteps(transaction, this.extractions, (some) => tables.extractions.insert(some))
    tables.sightings.insert(this.sightings)
    await tables.postings.add(
      this.memories.map(({ filing: { shelf, slot }, entry: { terms } }) => ({
        shelf,
        slot,
        terms,
      })),
    )
  }
}

/** A loop, because `push(...more)` can exceed the argument limit for a large batch. */
function append<T>(list: T[], more: readonly T[]): void {
  for (const item of more) list.push(item)
}
