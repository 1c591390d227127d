import type { Expression, Kysely, RawBuilder, SqlBool } from 'kysely'
import type { Scalar } from '../../model/json.ts'

/** The SQL that engines spell differently. Everything else is written once. */
export interface Dialect {
  /** `column in (…)`, as one parameter however long the list is. */
  oneOf(column: string, values: readonly (string | number)[]): RawBuilder<SqlBool>
  /** `column in (select …)`. The subquery supplies its own parentheses. It runs once, and drives an index lookup. */
  among(column: string, subquery: Expression<unknown>): RawBuilder<SqlBool>
  concatBytes(first: string, second: string): RawBuilder<Uint8Array>
  /** An aggregate that concatenates a column's bytes. */
  joinBytes(column: string): RawBuilder<Uint8Array>
  /** Concatenates a column's bytes over a subquery's rows, sorted by the column `order`. Null if there are no rows. */
  joinBytesOf(
    rows: Expression<unknown>,
    column: string,
    order: string,
  ): RawBuilder<Uint8Array | null>
  /** Whether a JSON array contains the string. */
  hasElement(column: string, value: string): Expression<SqlBool>
  /** Whether a JSON object has the field, with this value and type. */
  hasField(column: string, name: string, value: Scalar): Expression<SqlBool>
}

/** Stands in for the tenant in work on the store as a whole. No tenant can have this name. */
export const WHOLE_STORE = ' '

/** The default lock timeout. It exceeds the longest lock holder: the scrub of a million memories. */
export const LOCK_TIMEOUT_MS = 20_000

export interface CheckResult {
  /** True if this is only a warning. */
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
  /** Also fail if the disk is nearly full, on engines that can check. Default: false. */
  withSpareRoom?: boolean
}

/**
 * The contract of a database engine. A read sees one snapshot and never waits for a writer. Writes to a tenant are
 * atomic, and serialised across all processes. Engine errors are thrown as `UNAVAILABLE` or `CORRUPT`.
 */
export interface Database<Schema> {
  /** Where erased data may remain after a `scrub`, or after a `rewrite`. */
  residue(after?: 'rewrite'): string[]
  read<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T>
  /**
   * A lightweight read whose statements must all be started at once. It uses a connection for just one round trip,
   * shared with the tenant's concurrent glances at the same database server.
   */
  glance<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T>
  write<T>(tenant: string, work: TransactionWork<Schema, T>, options?: WriteOptions): Promise<T>
  /** Clears deleted data from disk, as far as the engine can. Returns false if a reader or a full disk prevented it. */
  scrub(lockTimeoutMs?: number): Promise<boolean>
  /** Like `scrub`, but may block every tenant: it rewrites these tables one at a time. */
  rewrite(tables: readonly string[]): Promise<boolean>
  /** Returns free space to the file system, if most of the database is free space. */
  compact(): Promise<void>
  /** The engine's own health checks. Empty if there are no problems. */
  findings(): Promise<CheckResult[]>
  close(): Promise<void>
}

export interface SqlStatement {
  sql: string
  parameters: readonly unknown[]
  /**
   * Set when the last parameter lists values to look up in this result column. Queries that differ only in that list
   * can be merged into one.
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
  /** Queues a write without awaiting it. It is sent with the next flight or the commit, which fails if the write does. */
  send(statement: SqlStatement): void
  /** Call between the steps of a long change: flushes queued writes, and yields to other calls. */
  giveWay(): Promise<void>
}

export type TransactionWork<Schema, T> = (transaction: Transaction<Schema>) => Promise<T>

/** Keeps the widest table's insert within every engine's limit on parameters. */
export const ROWS_PER_INSERT = 512
