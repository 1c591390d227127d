import { keyBy, unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { reachOf } from '../../model/identity.ts'
import { isMemoryId } from '../../model/ids.ts'
import type { Outline } from '../../model/memory/memory.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Reach } from '../../model/scope.ts'
import { isWholeTenant, reaches } from '../../model/scope.ts'
import { type Instant, toIso } from '../../model/time.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { Tombstone } from '../../storage/memory/tombstones.ts'
import type { Call } from '../gate/call.ts'
import { admitted, admittedOf } from './admitted.ts'

/** The live and erased memories with some ids, for one caller. An id out of the caller's reach is in neither map. */
export interface Lookup {
  live: ReadonlyMap<string, StoredMemory>
  erased: ReadonlyMap<string, Tombstone>
}

export async function lookUp(call: Call, tables: Tables, ids: readonly string[]): Promise<Lookup> {
  if (ids.length === 0) return { live: new Map(), erased: new Map() }
  const { clearance } = call
  const found = await tables.memories.byIds(ids)
  const live = await admittedOf(tables, clearance, found)
  const erased = found.length < ids.length ? await tombstonesInReach(call, tables, ids) : []
  return {
    live: keyBy(live, ({ memory }) => memory.id),
    erased: keyBy(erased, ({ id }) => id),
  }
}

/** By id, the outlines of the memories that the clearance may read. */
export async function outlinesInReach(
  tables: Tables,
  clearance: Clearance,
  ids: readonly string[],
): Promise<Map<string, Outline>> {
  const found = await tables.memories.outlines('id', unique(ids))
  return keyBy(await admitted(tables, clearance, found), ({ id }) => id)
}

/** The shelves in reach, including private ones, since a rule may grant access to those. */
export function shelvesNear({ shelves }: Queries, reach: Reach): Promise<Shelf[]> {
  return shelves.inReach({ ...reach, private: true })
}

/** The shelves with anything that the clearance may read. Pass the result of `shelvesNear` as `near` to save a query. */
export async function shelvesOf(
  tables: Tables,
  clearance: Clearance,
  near?: readonly Shelf[],
): Promise<Shelf[]> {
  const { shelves } = tables
  const found = [...(near ?? (await shelvesNear(tables, clearance.reach)))]
  for (const scope of clearance.shared) found.push(...(await shelves.within(scope)))
  return [...keyBy(found, ({ id }) => id).values()].filter((shelf) => clearance.filterFor(shelf))
}

/** Whether `shelves` are exactly those that `shelvesSeenFrom` selects. Only a rule or `within` can make them differ. */
export function areAsSeen(
  shelves: readonly Shelf[],
  near: readonly Shelf[],
  reach: Reach,
): boolean {
  const seen = near.filter((shelf) => reaches({ ...reach, within: false }, shelf))
  return (
    shelves.length === seen.length && seen.every((one) => shelves.some(({ id }) => id === one.id))
  )
}

/** Undefined for the owner of a whole tenant, who reaches every shelf. */
export async function shelvesInReach(call: Call, tables: Tables): Promise<number[] | undefined> {
  if (call.caller.oversees && isWholeTenant(call.caller.scope)) return undefined
  return (await shelvesOf(tables, call.clearance)).map(({ id }) => id)
}

export async function ownShelves(call: Call, { shelves }: Tables): Promise<number[]> {
  const own = await shelves.of(call.caller.scope)
  return own.filter((shelf) => call.clearance.filterFor(shelf)).map(({ id }) => id)
}

export async function tombstonesInReach(
  { caller, keys }: Call,
  { tombstones }: Tables,
  ids: readonly string[],
): Promise<Tombstone[]> {
  if (ids.length === 0) return []
  const hashed = { ...reachOf(caller), scope: keys.hashScope(caller.tenant, caller.scope) }
  return (await tombstones.byIds(ids)).filter((tombstone) => reaches(hashed, tombstone))
}

/** Returns the memory, or throws an error that says why it is missing. */
export function expectLive(lookup: Lookup, id: string, knownAt: Instant): StoredMemory {
  const stored = lookup.live.get(id)
  if (stored && stored.memory.recordedAt <= knownAt) return stored
  if (stored) {
    const cause = `Memory ${id} was recorded only at ${toIso(stored.memory.recordedAt)}.`
    throw new AsknownError('NOT_FOUND', `${cause} Ask with a later knownAt.`)
  }
  const tombstone = lookup.erased.get(id)
  if (!tombstone) throw notFound(id)
  const erased = `Memory ${id} was erased at ${toIso(tombstone.erasedAt)}.`
  throw new AsknownError('ERASED', `${erased} Only the audit log still refers to it.`)
}

/** Throws `NOT_FOUND` for the first id that is not among those found. */
export function expectFound(ids: readonly string[], found: Iterable<{ id: string }>): void {
  const known = new Set([...found].map(({ id }) => id))
  const missing = ids.find((id) => !known.has(id))
  if (missing !== undefined) throw notFound(missing)
}

export function notFound(id: string): AsknownError {
  const cause = isMemoryId(id)
    ? `There is no memory ${id} in this scope.`
    : 'There is no such memory: an id is "m" and 15 letters and digits.'
  return new AsknownError('NOT_FOUND', `${cause} Take the id from recall or list.`)
}

/** A clearance for what the caller's own scope sees, without any narrower scope. */
export function clearanceOf(
  { caller, access }: Call,
  request: { includePrivate: boolean },
): Clearance {
  const reach = { scope: caller.scope, within: false, private: request.includePrivate }
  return access.clearance({ reach })
}
