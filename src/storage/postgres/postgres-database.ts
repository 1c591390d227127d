import { sql } from 'kysely'
import type { SqlStatement, TransactionWork } from '../sql/database.ts'
import {
  type CheckResult,
  type Database,
  LOCK_TIMEOUT_MS,
  WHOLE_STORE,
  type WriteOptions,
} from '../sql/database.ts'
import { Shares } from '../sql/shares.ts'
import type { Fly } from './batching.ts'
import { Batching } from './batching.ts'
import { toFault } from './faults.ts'
import type { Lease } from './lease.ts'
import type { SchemaNames } from './opening.ts'
import { BEGIN_READING, beginWriting, entering } from './opening.ts'
import { PostgresTransaction } from './postgres-transaction.ts'
import { rewriteTables } from './rewrite.ts'

/** The minimum lock timeout, for a write that has used up its time in this process's own queue. */
const LEAST_TIMEOUT_MS = 1000

const DEAD_ROWS = 'dead rows and index entries in PostgreSQL, until "asknown scrub" or VACUUM FULL'
const RESIDUE = [
  "PostgreSQL's write-ahead log and its archives, until they are recycled",
  'replicas and backups of PostgreSQL',
]

/** One schema of a PostgreSQL database. */
export class PostgresDatabase<Schema> implements Database<Schema> {
  readonly name: string
  readonly #lease: Lease
  readonly #names: SchemaNames
  readonly #writers = new Shares(1)
  readonly #readers: Shares
  /** Reads that have returned their results, and are still releasing their connections. */
  readonly #ending = new Set<Promise<void>>()

  constructor(lease: Lease, names: SchemaNames) {
    this.#lease = lease
    this.#names = names
    this.#readers = new Shares(Math.ceil(lease.size / 2))
    this.name = `The PostgreSQL schema ${names.schema}`
  }

  /** A tenant's reads take at most half of the connections. */
  read<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T> {
    return this.#readers.run(tenant, () => this.#read(tenant, work))
  }

  async #read<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T> {
    const transaction = this.#begin(tenant, [BEGIN_READING, entering(this.#names.schema, tenant)])
    try {
      return await work(transaction.statements)
    } finally {
      const ending: Promise<void> = transaction
        .abandon()
        .then(() => void this.#ending.delete(ending))
      this.#ending.add(ending)
    }
  }

  glance<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T> {
    const fly: Fly = (statements) =>
      this.#lease.glances
        .take(tenant, { schema: this.#names.schema, statements })
        .catch((error: unknown) => {
          throw toFault(error, this.name)
        })
    return work(new Batching(tenant, fly))
  }

  write<T>(tenant: string, work: TransactionWork<Schema, T>, options?: WriteOptions): Promise<T> {
    return this.transact(tenant, ({ statements }) => work(statements), options)
  }

  /** Like `write`, but passes the full `PostgresTransaction`. */
  transact<T>(
    tenant: string,
    work: (transaction: PostgresTransaction<Schema>) => Promise<T>,
    options: WriteOptions = {},
  ): Promise<T> {
    const { durable = true, lockTimeoutMs = LOCK_TIMEOUT_MS } = options
    const deadline = (options.waitingSince ?? performance.now()) + lockTimeoutMs
    const left = (): number =>
      Math.ceil(Math.max(deadline - performance.now(), Math.min(lockTimeoutMs, LEAST_TIMEOUT_MS)))
    // A tenant's writes are serialised anyway. Queueing them here keeps them from occupying connections.
    return this.#writers.run(tenant, async () => {
      const opening = beginWriting(this.#names, tenant, { durable, lockTimeoutMs: left() })
      const transaction = this.#begin(tenant, opening)
      try {
        const result = await work(transaction)
        await transaction.commit()
        return result
      } catch (error) {
        await transaction.abandon()
        throw error
      }
    })
  }

  residue(after?: 'rewrite'): string[] {
    return after ? [...RESIDUE] : [DEAD_ROWS, ...RESIDUE]
  }

  rewrite(tables: readonly string[]): Promise<boolean> {
    return rewriteTables(this.#lease.pool, this.#names.schema, tables).catch((error: unknown) => {
      throw toFault(error, this.name)
    })
  }

  /** Does nothing: autovacuum makes the space reusable, without a lock. */
  async compact(): Promise<void> {}

  /** Does nothing: rewriting a table would block every tenant, and the other copies in `residue` would remain. */
  async scrub(): Promise<boolean> {
    return true
  }

  findings(): Promise<CheckResult[]> {
    return this.read(WHOLE_STORE, async ({ sql: database }) => {
      const { rows } = await sql<{ fault: number; detail: string }>`
        select 1 as fault, 'Row-level security is off for the table ' || relname || '.' as detail
        from pg_class
        where relnamespace = current_schema()::regnamespace
          and relkind = 'r'
          and not (relrowsecurity and relforcerowsecurity)
        union all
        select 1, 'The server runs with fsync off, so a power cut can lose writes.'
        where current_setting('fsync') = 'off'
        union all
        select 0, 'This role is exempt from row-level security: use an ordinary one in production.'
        from pg_roles
        where rolname = current_user and (rolsuper or rolbypassrls)
      `.execute(database)
      return rows.map(({ fault, detail }) => ({ ok: fault === 0, detail }))
    })
  }

  async close(): Promise<void> {
    await Promise.all(this.#ending)
    await this.#lease.end()
  }

  #begin(tenant: string, opening: readonly SqlStatement[]): PostgresTransaction<Schema> {
    return new PostgresTransaction(this.#lease.pool, { name: this.name, tenant, opening })
  }
}
