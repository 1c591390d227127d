import { Changes } from '../../storage/memory/changes.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
/** The state of a shared commit when a call's turn comes. */
export interface CommitSoFar {
  /** The call's own copy. Changes to its counters are kept unless the call is refused. */
  state: TenantState
  /** The changes of earlier calls in this round, which are not in the tables yet. */
  earlier: Changes
}

export interface Resolution<Result> {
  changes: Changes
  /** Makes the commit's later calls read again before they are decided, since they and this call affect each other. */
  endsRound?: boolean
  /** Returns the result after the changes are applied. Rare follow-ups, such as staging a conflict, do their I/O here. */
  conclude(tables: Tables): Promise<Result>
}

/**
 * One call's change, split into steps so that many calls can share a commit. `search` and `needs` only start their
 * queries, so each step takes one flight (one round trip of many statements) for all the calls. Any step may be
 * retried.
 */
export interface Mutation<Result, Found = unknown, Loaded = unknown> {
  /**
   * Keys for the data that it reads and changes. A call sees the changes of an earlier call that shares a key. If
   * undefined, the call commits alone.
   */
  touches?: readonly string[] | undefined
  /** Runs before the lock is taken, so its results may be out of date under the lock. */
  search?(queries: Queries): Promise<void>
  /** Runs under the lock, before the rules and the time are known. */
  needs?(queries: Queries): Promise<Found>
  /** Runs follow-up queries, such as for the standing of a memory with the same text. Usually there are none. */
  load(tables: Tables, found: Found): Promise<Loaded>
  /** Does no I/O. Throws to refuse the call. */
  decide(loaded: Loaded, soFar: CommitSoFar): Promise<Resolution<Result>>
}

/** A mutation for a rare operation, which interleaves reads and writes in its own transaction. */
export function inOwnTransaction<Result>(
  work: (tables: Tables) => Promise<Result>,
): Mutation<Result> {
  return { load: async () => {}, decide: async () => ({ changes: new Changes(), conclude: work }) }
}

/** Runs a mutation inside a transaction that is already open. */
export async function perform<Result>(mutation: Mutation<Result>, tables: Tables): Promise<Result> {
  await mutation.search?.(tables)
  const found = await mutation.needs?.(tables)
  const loaded = await mutation.load(tables, found)
  const { changes, conclude } = await mutation.decide(loaded, {
    state: tables.state,
    earlier: new Changes(),
  })
  await changes.applyTo(tables)
  return conclude(tables)
}
