import { Changes } from '../../storage/memory/changes.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
/** What a commit has decided so far, when a call's turn comes. */
export interface CommitSoFar {
  /** The call's own copy. Its changes to the counters count unless it is refused. */
  state: TenantState
  /** Those of the calls before it, which are not in the tables yet. */
  earlier: Changes
}

export interface Resolution<Result> {
  changes: Changes
  /** The later calls of the commit read again before they are decided, since it bears on them or they on its result. */
  endsRound?: boolean
  /** Gives the result once the changes are applied. Rare consequences, such as a conflict to review, are read and written here. */
  conclude(tables: Tables): Promise<Result>
}

/**
 * One call's change, in the steps that let many share a commit. `search` and `needs` only start
 * their reads, so each takes one flight (one round trip of many statements) for all the calls.
 * Any step may be run again.
 */
export interface Mutation<Result, Found = unknown, Loaded = unknown> {
  /** Keys for what it reads and then changes. A call sees the changes of an earlier one that shares a key. If undefined, it commits alone. */
  touches?: readonly string[] | undefined
  /** Before the lock is taken. What it finds may be out of date by then. */
  search?(queries: Queries): Promise<void>
  /** Under the lock, before the rules and the time are known. */
  needs?(queries: Queries): Promise<Found>
  /** Follows up what was found, such as the standing of a memory with the same text. Usually nothing was. */
  load(tables: Tables, found: Found): Promise<Loaded>
  /** It does no I/O, and throws a refusal. */
  decide(loaded: Loaded, soFar: CommitSoFar): Promise<Resolution<Result>>
}

/** For a rare operation, which reads and writes as it goes, in a transaction of its own. */
export function inOwnTransaction<Result>(
  work: (tables: Tables) => Promise<Result>,
): Mutation<Result> {
  return { load: async () => {}, decide: async () => ({ changes: new Changes(), conclude: work }) }
}

/** Makes a change as one part of such an operation. */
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
