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
/** In milliseconds. Work shorter than this never yields to the event loop, which keeps normal calls fast. */
const BRIEF_WORK = 10

const CACHED_STATEMENTS = 250

/**
 * One connection, used by one piece of work at a time.
 *
 * SQLite's busy timeout would block the event loop, and so also any other store in this process that holds the lock.
 * The timeout is therefore zero, and `whenFree` waits with timers.
 */
export class Connection<Schema> {
  readonly #sql: Kysely<Schema>
  readonly #native: Driver.Database
  readonly #turn = pLimit(1)
  readonly #statements = new QuickLRU<string, Driver.Statement>({ maxSize: CACHED_STATEMENTS })
  /** When the current work began. */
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

  /** How many rows this connection has written or deleted since it was opened. */
  get changedRows(): number {
    return Number(this.values('select total_changes()')[0])
  }

  /** Runs `work` with exclusive use of the connection, and rolls back anything that it leaves uncommitted. */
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

  /** Wraps the connection's open transaction. Each statement runs immediately. */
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

  /** Retries `attempt` with backoff while another connection holds a lock that it needs, until `deadline`. */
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

  /** Bypasses the statement cache, as a pragma that changes a setting must. */
  exec(script: string): void {
    this.#native.exec(script)
  }

  close(): Promise<void> {
    return this.#turn(() => void this.#native.close())
  }

  /** The driver is synchronous, so long work yields between statements to avoid blocking the event loop. */
  async #paced<T>(result: T): Promise<T> {
    if (performance.now() - this.#since > BRIEF_WORK) await giveWay()
    return result
  }

  /** Some errors make SQLite roll back by itself. The transaction's remaining statements must then fail, not autocommit. */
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

/** SQLite has no array type, so array parameters are bound as JSON. */
function bound(values: readonly unknown[]): unknown[] {
  return values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value))
}

const COLUMNS = new WeakMap<Driver.Statement, string[]>()

/** Builds the row objects here, because the driver returns arrays several times faster than objects. */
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
