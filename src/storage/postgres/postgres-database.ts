import { type Kysely, sql } from 'kysely'
import pLimit, { type LimitFunction } from 'p-limit'
import { AsknownError, messageOf } from '../../model/errors.ts'
import {
  type CheckResult,
  type Database,
  LOCK_TIMEOUT_MS,
  WHOLE_STORE,
  type WriteOptions,
} from '../database.ts'
import { postgresDialect } from './dialect.ts'
import type { Lease } from './pool.ts'
import { Session } from './session.ts'

/** After a restart, every idle connection of a pool may be dead. The default pool has ten. */
const MOST_DEAD_CONNECTIONS = 12

/** A frozen process, as serverless hosts leave them, holds a tenant's lock for at most this long. */
const LONGEST_IDLE = '60s'

/** A write that spent its timeout behind this process's own still waits this long for others. */
const LEAST_TIMEOUT_MS = 1000

const RESIDUE = [
  'dead rows and index entries in PostgreSQL, until VACUUM FULL',
  "PostgreSQL's write-ahead log and its archives, until they are recycled",
  'replicas and backups of PostgreSQL',
]

/**
 * One schema of a PostgreSQL database. Every setting and lock lasts for one transaction, so that
 * it works behind a transaction pooler and leaves an application's connections as it found them.
 */
export class PostgresDatabase<Schema> implements Database<Schema> {
  readonly dialect = postgresDialect
  readonly residue = RESIDUE
  readonly name: string
  readonly #lease: Lease
  readonly #schema: string
  readonly #writers = new Map<string, LimitFunction>()

  constructor(lease: Lease, schema: string) {
    this.#lease = lease
    this.#schema = schema
    this.name = `The PostgreSQL schema ${schema}`
  }

  async read<T>(tenant: string, work: (sql: Kysely<Schema>) => Promise<T>): Promise<T> {
    const session = await this.#begin(tenant, () => ['isolation level repeatable read, read only'])
    try {
      return await work(session.builder())
    } finally {
      await session.abandon()
    }
  }

  write<T>(
    tenant: string,
    work: (sql: Kysely<Schema>) => Promise<T>,
    options: WriteOptions = {},
  ): Promise<T> {
    const { durable = true, lockTimeoutMs = LOCK_TIMEOUT_MS } = options
    const deadline = performance.now() + lockTimeoutMs
    const left = (): number =>
      Math.ceil(Math.max(deadline - performance.now(), Math.min(lockTimeoutMs, LEAST_TIMEOUT_MS)))
    // A tenant's writes run one at a time anyway. Queued here, they hold no connection meanwhile.
    const turn = this.#writers.get(tenant) ?? pLimit(1)
    this.#writers.set(tenant, turn)
    return turn(() =>
      this.#commit(tenant, work, { durable, lockTimeoutMs: left() }).finally(() => {
        if (turn.pendingCount === 0) this.#writers.delete(tenant)
      }),
    )
  }

  /** Rewriting a table would stop every tenant, and would still leave `residue`'s other copies. */
  async scrub(): Promise<boolean> {
    return true
  }

  findings(): Promise<CheckResult[]> {
    return this.read(WHOLE_STORE, async (database) => {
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

  close(): Promise<void> {
    return this.#lease.end()
  }

  async #commit<T>(
    tenant: string,
    work: (sql: Kysely<Schema>) => Promise<T>,
    { durable, lockTimeoutMs }: Required<Pick<WriteOptions, 'durable' | 'lockTimeoutMs'>>,
  ): Promise<T> {
    // A server that waits for more than its own disk, such as a replica, goes on doing so.
    const sync = durable ? "replace(current_setting('synchronous_commit'), 'off', 'on')" : "'off'"
    const session = await this.#begin(tenant, (literal) => [
      'isolation level read committed, read write',
      `set local lock_timeout = ${lockTimeoutMs}`,
      `set local idle_in_transaction_session_timeout = '${LONGEST_IDLE}'`,
      `select set_config('synchronous_commit', ${sync}, true)`,
      `select pg_advisory_xact_lock(hashtextextended(${literal(`${this.#schema}/${tenant}`)}, 0))`,
    ])
    let committing = false
    try {
      const result = await work(session.builder())
      committing = true
      await session.query('commit')
      session.release()
      return result
    } catch (error) {
      await session.abandon()
      if (!committing) throw error
      throw new AsknownError(
        'UNAVAILABLE',
        'The commit got no answer, so the change is there whole or not at all. ' +
          `A retry with the same idempotencyKey is safe. ${messageOf(error)}`,
      )
    }
  }

  /** Begins in one round trip. Nothing has happened yet, so a dead connection is just replaced. */
  async #begin(
    tenant: string,
    script: (literal: (text: string) => string) => [mode: string, ...statements: string[]],
  ): Promise<Session> {
    for (let dead = 0; ; dead++) {
      const session = await Session.take(this.#lease.pool, this.name)
      const [mode, ...statements] = script((text) => session.literal(text))
      try {
        await session.query(`
          begin ${mode};
          set local search_path = "${this.#schema}", pg_temp;
          set local asknown.tenant = ${session.literal(tenant)};
          set local bytea_output = hex;
          set local extra_float_digits = 1;
          set local jit = off;
          ${statements.join(';\n')}
        `)
        return session
      } catch (error) {
        if ((await session.abandon()) || dead === MOST_DEAD_CONNECTIONS) throw error
      }
    }
  }
}
