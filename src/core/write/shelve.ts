import { newSalt } from '../../model/audit/event.ts'
import { keyBy, unique } from '../../model/collections.ts'
import type { Memory, Outline } from '../../model/memory/memory.ts'
import { giveWay } from '../../model/pace.ts'
import { isWithin, scopeKey } from '../../model/scope.ts'
import { together } from '../../model/together.ts'
import { Changes } from '../../storage/memory/changes.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import { withPlace } from '../../storage/memory/memory-row.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import { readersOf } from '../../storage/memory/shelves.ts'
import type { Queries } from '../../storage/memory/tables.ts'
import type { CommitSoFar } from '../gate/mutation.ts'
import { placeMarks } from '../marks/marking.ts'
import type { Addition } from './plan.ts'
/** The stored shelves and memories that new memories refer to. */
export interface Shelving {
  /** The result of `shelvesFor`, keyed by `readersOf`. */
  shelves: ReadonlyMap<string, Shelf>
  /** By id, the older memories that the new ones mark. */
  named?: ReadonlyMap<string, StoredMemory>
}

/** Loads the existing shelves for these memories' scopes, and for their writers' scopes. */
export async function shelvesFor(
  { shelves }: Queries,
  memories: readonly Pick<Memory, 'scope' | 'writtenFrom'>[],
): Promise<Map<string, Shelf>> {
  const scopes = unique(memories.flatMap(({ scope, writtenFrom = scope }) => [scope, writtenFrom]))
  const found = await together([...keyBy(scopes, scopeKey).values()].map((one) => shelves.of(one)))
  return keyBy(found.flat(), readersOf)
}

/** Assigns slots to new memories, and numbers to their marks, with no I/O. */
export async function shelve(
  additions: readonly Addition[],
  { shelves, named }: Shelving,
  { state, earlier }: CommitSoFar,
): Promise<Changes> {
  const changes = new Changes()
  const shelfOf = (readers: Pick<Shelf, 'scope' | 'private'>): Shelf => {
    const key = readersOf(readers)
    let shelf = changes.shelves.get(key)
    if (!shelf) {
      const { scope, private: isPrivate } = readers
      const known = earlier.shelves.get(key) ?? shelves.get(key)
      shelf = known ? { ...known } : { id: ++state.lastShelf, scope, private: isPrivate, slots: 0 }
      changes.shelves.set(key, shelf)
    }
    return shelf
  }
  for (const { memory, write, claims, repeats } of additions) {
    if (additions.length > 1) await giveWay()
    const { id, scope, writtenFrom = scope } = memory
    const isAcross = !isWithin(scope, writtenFrom) || !isWithin(writtenFrom, scope)
    const source = isAcross ? shelfOf({ scope: writtenFrom, private: false }) : undefined
    const shelf = shelfOf(memory)
    const filing = {
      shelf: shelf.id,
      slot: shelf.slots++,
      writtenFrom: source?.id,
      digest: write.digest,
    }
    changes.memories.push({ memory, filing, salt: newSalt(), entry: write.entry })
    changes.citations.push(...write.draft.cites.map((cited) => ({ citing: id, cited })))
    changes.citations.push(...repeats.map((cited) => ({ citing: id, cited, inferred: true })))
    changes.sightings.push({ memory: id, sightings: write.anchoring.sightings })
    changes.claims.push(...claims)
  }
  state.lastMemory += additions.length
  state.lastClaim += changes.claims.length

  const added = keyBy(changes.memories, ({ memory }) => memory.id)
  const memoryOf = (id: string): (Outline & ShelfSlot) | undefined => {
    const stored = added.get(id) ?? named?.get(id)
    return stored && withPlace(stored)
  }
  for (const { marks } of additions) changes.marks.push(...placeMarks(marks, memoryOf, state))
  return changes
}
