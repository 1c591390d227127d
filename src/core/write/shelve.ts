import { newSalt } from '../../model/audit/event.ts'
import { groupBy, unique } from '../../model/collections.ts'
import { toCard } from '../../model/index/cards.ts'
import type { Memory } from '../../model/memory.ts'
import { type LocalScope, scopeKey } from '../../model/scope.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import { addMarks } from '../revise/marking.ts'
import type { Addition } from './plan.ts'

/** Puts new memories on their shelves and in their index, with their claims and marks. */
export async function shelve(
  tables: Tables,
  additions: readonly Addition[],
): Promise<StoredMemory[]> {
  const writerScopeOf = ({ scope, writtenFrom = scope }: Memory): LocalScope => writtenFrom
  const stored: StoredMemory[] = []
  const byReaders = groupBy(additions, ({ memory }) => `${scopeKey(memory.scope)}${memory.private}`)
  for (const group of byReaders.values()) {
    const { scope, private: isPrivate } = group[0].memory
    const sources = new Map<LocalScope, number | undefined>()
    for (const from of unique(group.map(({ memory }) => writerScopeOf(memory)))) {
      const isAcross = scopeKey(from) !== scopeKey(scope)
      sources.set(from, isAcross ? (await shelfFor(tables, from, false)).id : undefined)
    }
    const shelf = await shelfFor(tables, scope, isPrivate)
    const slotted = group.map(({ memory, write: { entry, digest } }, at) => {
      const slot = shelf.slots + at
      const writtenFrom = sources.get(writerScopeOf(memory))
      stored.push({
        memory,
        filing: { shelf: shelf.id, slot, writtenFrom, digest },
        salt: newSalt(),
      })
      return { slot, frequencies: entry.frequencies, card: toCard(memory, entry) }
    })
    await tables.shelves.save({ ...shelf, slots: shelf.slots + group.length })
    await tables.postings.add(shelf.id, slotted)
    await tables.decks.add(shelf.id, slotted)
  }
  await tables.memories.insert(stored)
  await tables.citations.insert(
    additions.flatMap(({ memory, write }) =>
      write.draft.cites.map((cited) => ({ citing: memory.id, cited })),
    ),
  )
  await tables.sightings.insert(
    additions.map(({ memory, write }) => ({ memory: memory.id, ...write.anchoring })),
  )
  const claims = additions.flatMap((addition) => addition.claims)
  await tables.claims.insert(claims)
  await addMarks(
    tables,
    additions.flatMap(({ marks }) => marks),
  )
  tables.state.lastMemory += additions.length
  tables.state.lastClaim += claims.length
  return stored
}

async function shelfFor(
  { shelves, state }: Tables,
  scope: LocalScope,
  isPrivate: boolean,
): Promise<Shelf> {
  const existing = (await shelves.of(scope)).find((shelf) => shelf.private === isPrivate)
  if (existing) return existing
  const shelf = { id: ++state.lastShelf, scope, private: isPrivate, slots: 0 }
  await shelves.save(shelf)
  return shelf
}
