import { type ScopeMapping, unhasherFor } from '../../model/keys/hashed-scope.ts'
import { depthOf, type LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { signedBy, withinScope, writersOf } from '../govern/erasure/scope.ts'
import type { LedgerEntry } from '../log/entries.ts'
import { hasMissedScope } from '../log/lacking.ts'

export interface Divergence {
  /** The store continued with a different log, so it may have memories that are newer than a ledger entry. */
  hasDiverged: boolean
}

/**
 * A scope's erasure lists only what the store contained at the time. If that store was itself an old copy, this one
 * may contain more. So each scope erasure that this store missed is extended to all its data in that scope.
 */
export async function withUnlisted(
  tables: Tables,
  entries: readonly LedgerEntry[],
  { hashScope, hasDiverged }: Divergence & { hashScope: ScopeMapping },
): Promise<LedgerEntry[]> {
  let unhash: ScopeMapping | undefined
  const completed: LedgerEntry[] = []
  for (const entry of entries) {
    // An erasure that left the scope's names was held back by a legal hold.
    const hashed = entry.names && entry.whole?.scope
    if (hashed && (await hasMissedScope(tables, entry))) {
      unhash ??= await unhasher(tables, hashScope)
      const at = hasDiverged ? entry.at : Infinity
      completed.push(await complete(tables, entry, { hashed, scope: unhash(hashed), at }))
    } else completed.push(entry)
  }
  return completed
}

/** Maps the log's hashed scopes back to names. A name that this store does not use is left out. */
async function unhasher(
  { shelves, writers }: Tables,
  hashScope: ScopeMapping,
): Promise<ScopeMapping> {
  const scopes: LocalScope[] = [
    ...(await shelves.within({})).map(({ scope }) => scope),
    ...(await writers.find({})).map(({ user }) => ({ user })),
  ]
  return unhasherFor(scopes, hashScope)
}

/** Adds the store's unlisted data in the scope to a ledger entry, except data recorded after `at`. */
async function complete(
  tables: Tables,
  entry: LedgerEntry,
  { hashed, scope, at }: { hashed: LocalScope; scope: LocalScope; at: Instant },
): Promise<LedgerEntry> {
  const { memories = [], definitions = [], writers = [], unsigned = [] } = entry
  const plus = (listed: string[], rows: { id: string; recordedAt: number }[]): string[] =>
    listed.concat(rows.filter(({ recordedAt }) => recordedAt <= at).map(({ id }) => id))
  const known = {
    ...entry,
    definitions: plus(definitions, await tables.definitions.within(hashed)),
  }
  if (depthOf(scope) < depthOf(hashed)) return known

  const ids = (await withinScope(tables, scope)).map(({ id }) => id)
  const scored = (await writersOf(tables, scope)).map(({ id, firstSeen }) => ({
    id,
    recordedAt: firstSeen,
  }))
  const marks = (await signedBy(tables, scope)).filter((mark) => mark.at <= at)
  return {
    ...known,
    memories: plus(memories, await tables.memories.outlines('id', ids)),
    writers: plus(writers, scored),
    unsigned: [...unsigned, ...marks.map(({ memory, seq }): [string, number] => [memory, seq])],
  }
}
