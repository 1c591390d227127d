import { idsOf, unique } from '../../model/collections.ts'
import { type ExportExtent, isWhole, type LeftOut, whyLeftOut } from '../../model/export/extent.ts'
import type { Definition } from '../../model/facts/definition.ts'
import { reachOf } from '../../model/identity.ts'
import { unhasherFor } from '../../model/keys/hashed-scope.ts'
import { depthOf, isWithin, type LocalScope, reaches } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach, shelvesOf } from '../lookup/lookup.ts'

/** Decides what one export may include. A memory that is left out is not mentioned in any record. */
export class ExportFilter {
  readonly extent: ExportExtent
  readonly #call: Call
  readonly #tables: Tables

  constructor(call: Call, tables: Tables, extent: ExportExtent) {
    this.extent = extent
    this.#call = call
    this.#tables = tables
  }

  get isWhole(): boolean {
    return isWhole(this.extent)
  }

  /** The ids of the exported shelves. Undefined means all shelves. */
  async shelves(): Promise<number[] | undefined> {
    return this.isWhole ? undefined : idsOf(await this.#shelves(undefined))
  }

  async leftOut(): Promise<LeftOut> {
    const count = async (why: keyof LeftOut): Promise<number> =>
      this.#tables.memories.count(idsOf(await this.#shelves(why)))
    return { private: await count('private'), outside: await count('outside') }
  }

  /** Those of the ids whose memories are exported. */
  async memoriesAmong(ids: readonly string[]): Promise<Set<string>> {
    const readable = await outlinesInReach(this.#tables, this.#call.clearance, ids)
    const kept = [...readable.values()].filter((memory) => !whyLeftOut(this.extent, memory))
    return new Set(idsOf(kept))
  }

  /** The ids that a record may refer to: exported memories, and erased memories that would have been exported. */
  async nameableAmong(ids: readonly string[]): Promise<Set<string>> {
    if (this.isWhole || ids.length === 0) return new Set(ids)
    const { keys, caller } = this.#call
    const hashed = { ...this.extent, scope: keys.hashScope(caller.tenant, this.extent.scope) }
    const tombstones = await this.#tables.tombstones.byIds(unique(ids))
    const erased = tombstones.filter((one) => !whyLeftOut(hashed, one)).map(({ id }) => id)
    return new Set([...(await this.memoriesAmong(ids)), ...erased])
  }

  /**
   * Maps a hashed scope back to its names, if the caller reaches that scope and an exported memory still uses the
   * names. A scope that no memory uses cannot affect any answer, and so can be left out.
   */
  async unhasher(): Promise<(hashed: LocalScope) => LocalScope | undefined> {
    const { caller, keys } = this.#call
    const shelves = await this.#tables.shelves.within(this.extent.scope)
    const named = [caller, ...shelves.filter((shelf) => !whyLeftOut(this.extent, shelf))]
    const unhash = unhasherFor(
      named.map(({ scope }) => scope),
      (scope) => keys.hashScope(caller.tenant, scope),
    )
    return (hashed) => {
      const scope = unhash(hashed)
      const hasAllNames = depthOf(scope) === depthOf(hashed)
      return hasAllNames && reaches(reachOf(caller), { scope, private: false }) ? scope : undefined
    }
  }

  /**
   * Returns a test of whether a definition, with its scope unhashed, is exported. It is if an exported claim uses its
   * key, or if an owner made it for this scope and no excluded private claim uses its key.
   */
  async definitionTest(knownAt: Instant): Promise<(definition: Definition) => boolean> {
    if (this.isWhole) return () => true
    const keysOn = async (why: 'private' | undefined): Promise<Set<string>> => {
      const shelves = idsOf(await this.#shelves(why))
      const all = { knownAt, before: undefined, limit: Number.MAX_SAFE_INTEGER }
      const claims = await this.#tables.claims.latestOfEachKey(shelves, all)
      return new Set(claims.map(({ key }) => key))
    }
    const [used, usedInPrivate] = [await keysOn(undefined), await keysOn('private')]
    return ({ key, scope, implied }) =>
      used.has(key) || (isWithin(scope, this.extent.scope) && !implied && !usedInPrivate.has(key))
  }

  /** The readable shelves that are left out for the reason `why`. With no reason, the exported shelves. */
  async #shelves(why: keyof LeftOut | undefined): Promise<Shelf[]> {
    const readable = await shelvesOf(this.#tables, this.#call.clearance)
    return readable.filter((shelf) => whyLeftOut(this.extent, shelf) === why)
  }
}
