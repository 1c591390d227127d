import type { Expression, Kysely, RawBuilder, SqlBool } from 'kysely'
import type { Scalar } from '../../model/json.ts'

/** The SQL that engines spell differently. Everything else is written once. */
export interface Dialect {
  /** `column in (…)`, as one parameter however long the list is. */
  oneOf(column: string, values: readonly (string | number)[]): RawBuilder<SqlBool>
  /** `column in (select …)`. The subquery brings its own brackets, and runs once, ahead of the column's index. */
  among(column: string, subquery: Expression<unknown>): RawBuilder<SqlBool>
  concatBytes(first: string, second: string): RawBuilder<Uint8Array>
  /** An aggregate: a column's bytes end to end. */
  joinBytes(column: string): RawBuilder<Uint8Array>
  /** The same for the rows of a subquery, by its column `order`. Null if it has none. */
  joinBytesOf(
    rows: Expression<unknown>,
    column: string,
    order: string,
  ): RawBuilder<Uint8Array | null>
  /** Whether a JSON array holds the string. */
  hasElement(column: string, value: string): Expression<SqlBool>
  /** Whether a JSON object has the field, with this value and type. */
  hasField(column: string, name: string, value: Scalar): Expression<SqlBool>
}

/** Stands in for the tenant in work on the store as a whole. No tenant can have this name. */
export const WHOLE_STORE = ' '

/** How long to wait for a lock: past the scrub of a million memories, the longest that holds one. */
export const LOCK_TIMEOUT_MS = 20_000

export interface CheckResult {
  /** True for a mere caution. */
  ok: boolean
  detail: string
}

export interface WriteOptions {
  /** Whether the commit survives a power cut, and not only a crash. Default: true. */
  durable?: boolean
  /** How long to wait for other writers, in milliseconds. */
  lockTimeoutMs?: number
  /** When that wait began, by `performance.now()`. Default: now. */
  waitingSince?: number
  /** Whether to fail too if the disk is all but full, on an engine that can tell. Default: false. */
  withSpareRoom?: boolean
}

/**
 * What an engine owes. A read sees one snapshot and never waits for a writer. Writes to a tenant
 * run one at a time, across all processes, and commit whole or not at all. A fault of the engine
 * is thrown as `UNAVAILABLE` or `CORRUPT`.
 */
export interface Database<Schema> {
  /** Where erased data may remain after a `scrub`, or after a `rewrite`. */
  residue(after?: 'rewrite'): string[]
  read<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T>
  /**
   * A read whose statements are all started at once. It holds no connection beyond their one round
   * trip, which it shares with the tenant's other glances at the same database server.
   */
  glance<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T>
  write<T>(tenant: string, work: TransactionWork<Schema, T>, options?: WriteOptions): Promise<T>
  /** Clears what it can of deleted data. False if a reader or a full disk stopped it. */
  scrub(lockTimeoutMs?: number): Promise<boolean>
  /** As `scrub`, and also what would stop every tenant: it writes these tables anew, one at a time. */
  rewrite(tables: readonly string[]): Promise<boolean>
  /** Gives the room of deleted rows back to the disk, where that is most of what it takes. */
  compact(): Promise<void>
  /** What the engine itself has to say about its health; nothing if all is well. */
  findings(): Promise<CheckResult[]>
  close(): Promise<void>
}

export interface SqlStatement {
  sql: string
  parameters: readonly unknown[]
  /**
   * Set on a query whose last parameter lists the values sought in this column of its rows. Several
   * that differ only in that list can then be asked as one.
   */
  seeks?: string
}

/**
 * One transaction, on behalf of one tenant. Its statements run in the order in which they are
 * started, and those that are started together take one round trip: a flight.
 */
export interface Transaction<Schema> {
  readonly tenant: string
  readonly dialect: Dialect
  readonly sql: Kysely<Schema>
  run<Row>(statement: SqlStatement): Promise<Row[]>
  /** For a change that nobody waits for. It leaves with the next flight or the commit, and fails that if it fails. */
  send(statement: SqlStatement): void
  /** Between the steps of a long change: what was sent leaves now, and other calls get their turns. */
  giveWay(): Promise<void>
}

export type TransactionWork<Schema, T> = (transaction: Transaction<Schema>) => Promise<T>

/** Keeps the widest table's insert within every engine's limit on parameters. */
export const ROWS_PER_INSERT = 512
