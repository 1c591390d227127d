import { setTimeout as sleep } from 'node:timers/promises'
import type Driver from 'better-sqlite3'
import { Kysely, type KyselyPlugin, SqliteDialect, type SqliteStatement } from 'kysely'
import pLimit from 'p-limit'
import QuickLRU from 'quick-lru'
import { AsknownError } from '../../model/errors.ts'
import { giveWay } from '../../model/pace.ts'
import type { SqlStatement, Transaction } from '../sql/database.ts'
import { LOCK_TIMEOUT_MS } from '../sql/database.ts'
import { sqliteDialect } from './dialect.ts'
import { isBusy, toFault } from './faults.ts'

const LONGEST_PAUSE = 20
/** In milliseconds. An everyday call is done by then, and is not made to wait for its next turn. */
const BRIEF_WORK = 10

const CACHED_STATEMENTS = 250

/**
 * One connection, used by one piece of work at a time.
 *
 * SQLite's own busy timeout would stop the event loop while it waits, and with it any other store
 * in this process that holds the lock. So the timeout is zero, and the waiting happens here.
 */
export class Connection<Schema> {
  readonly #sql: Kysely<Schema>
  readonly #native: Driver.Database
  readonly #turn = pLimit(1)
  readonly #statements = new QuickLRU<string, Driver.Statement>({ maxSize: CACHED_STATEMENTS })
  /** When the work that has it began. */
  #since = 0

  constructor(driver: typeof Driver, path: string) {
    this.#native = new driver(path, { timeout: 0 })
    const database = {
      prepare: (text: string) => withLists(this.#inTransaction(text)),
      close: () => {},
    }
    const pacing: KyselyPlugin = {
      transformQuery: ({ node }) => node,
      transformResult: ({ result }) => this.#paced(result),
    }
    this.#sql = new Kysely({ dialect: new SqliteDialect({ database }), plugins: [pacing] })
  }

  get isFree(): boolean {
    return this.#turn.activeCount + this.#turn.pendingCount === 0
  }

  /** How many rows it has written or deleted since it was opened. */
  get changedRows(): number {
    return Number(this.values('select total_changes()')[0])
  }

  /** Runs `work` with the connection to itself. What it leaves uncommitted is rolled back. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.#turn(async () => {
      this.#since = performance.now()
      try {
        return await work()
      } catch (error) {
        throw toFault(error, this.#native.name)
      } finally {
        if (this.#native.inTransaction) this.run('rollback')
      }
    })
  }

  /** The statements of the transaction that is open on it. Each runs as soon as it is started. */
  transaction(tenant: string): Transaction<Schema> {
    return {
      tenant,
      dialect: sqliteDialect,
      sql: this.#sql,
      run: async <Row>({ sql, parameters }: SqlStatement) =>
        this.#paced(rowsOf(this.#inTransaction(sql), parameters) as Row[]),
      send: ({ sql, parameters }) => void this.#inTransaction(sql).run(bound(parameters)),
      giveWay,
    }
  }

  /** Repeats `attempt` for as long as another connection holds a lock that it needs. */
  async whenFree<T>(attempt: () => T, deadline = deadlineIn(LOCK_TIMEOUT_MS)): Promise<T> {
    for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
      try {
        return attempt()
      } catch (error) {
        if (!isBusy(error) || performance.now() >= deadline) throw error
        await sleep(Math.random() * pause)
      }
    }
  }

  run(statement: string, ...values: unknown[]): void {
    this.#prepare(statement).run(...values)
  }

  /** The first column of each row. */
  values(query: string): unknown[] {
    return this.#prepare(query).pluck().all()
  }

  /** The first row, by column. */
  row(query: string): Record<string, unknown> {
    return Object(this.#prepare(query).get())
  }

  /** Runs statements without keeping them, as a pragma that sets something must be run. */
  exec(script: string): void {
    this.#native.exec(script)
  }

  close(): Promise<void> {
    return this.#turn(() => void this.#native.close())
  }

  /** The driver never waits, so long work would keep the event loop until it is done. */
  async #paced<T>(result: T): Promise<T> {
    if (performance.now() - this.#since > BRIEF_WORK) await giveWay()
    return result
  }

  /** SQLite ends a transaction by itself on some faults. What else was under way in it must not go on, and commit alone. */
  #inTransaction(text: string): Driver.Statement {
    if (this.#native.inTransaction) return this.#prepare(text)
    throw new AsknownError(
      'UNAVAILABLE',
      `A transaction on ${this.#native.name} failed. Try again.`,
    )
  }

  #prepare(text: string): Driver.Statement {
    let statement = this.#statements.get(text)
    if (!statement) {
      statement = this.#native.prepare(text)
      this.#statements.set(text, statement)
    }
    return statement
  }
}

/** SQLite has no arrays, so one that is given as a parameter is bound as JSON. */
function bound(values: readonly unknown[]): unknown[] {
  return values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value))
}

const COLUMNS = new WeakMap<Driver.Statement, string[]>()

/** The driver gives lists of values several times as fast as it gives objects. */
function rowsOf(statement: Driver.Statement, values: readonly unknown[]): unknown[] {
  const columns =
    COLUMNS.get(statement) ??
    statement
      .raw()
      .columns()
      .map(({ name }) => name)
  COLUMNS.set(statement, columns)
  return (statement.all(bound(values)) as unknown[][]).map((list) => {
    const row: Record<string, unknown> = {}
    for (let at = 0; at < columns.length; at++) row[columns[at] as string] = list[at]
    return row
  })
}

function withLists(statement: Driver.Statement): SqliteStatement {
  return {
    reader: statement.reader,
    all: (values) => rowsOf(statement, values),
    run: (values) => statement.run(bound(values)),
    iterate: (values) => statement.iterate(bound(values)),
  }
}

export function deadlineIn(milliseconds: number): number {
  return performance.now() + milliseconds
}
