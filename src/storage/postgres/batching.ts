import { setImmediate } from 'node:timers/promises'
import { Kysely, type PostgresPool as KyselyPool, PostgresDialect } from 'kysely'
import type { SqlStatement, Transaction } from '../sql/database.ts'
import { postgresDialect } from './dialect.ts'
import type { Row } from './flight.ts'
import { pack, type Waiting } from './packing.ts'

/** Sends one flight, and returns the rows of each statement. */
export type Fly = (statements: readonly SqlStatement[]) => Promise<Row[][]>

/** A transaction that queues statements until the next turn of the event loop, then sends them as one flight. */
export class Batching<Schema> implements Transaction<Schema> {
  readonly tenant: string
  readonly dialect = postgresDialect
  readonly #fly: Fly
  #sql: Kysely<Schema> | undefined
  #waiting: Waiting[] = []
  #isDue = false
  /** The latest flight. Flights are chained, so once one fails, all later ones fail too. */
  #landed: Promise<unknown> = Promise.resolve()

  constructor(tenant: string, fly: Fly) {
    this.tenant = tenant
    this.#fly = fly
  }

  get sql(): Kysely<Schema> {
    const query = async (sql: string, parameters: unknown[]) => ({
      rows: await this.run({ sql, parameters }),
    })
    const pool = { connect: async () => ({ query, release() {} }) } as unknown as KyselyPool
    this.#sql ??= new Kysely({ dialect: new PostgresDialect({ pool }) })
    return this.#sql
  }

  run<Found>(statement: SqlStatement): Promise<Found[]> {
    if (!this.#isDue) void this.#flushSoon()
    this.#isDue = true
    return new Promise<Row[]>((resolve, reject) => {
      this.#waiting.push({ statement, answer: { resolve, reject } })
    }) as Promise<Found[]>
  }

  send(statement: SqlStatement): void {
    this.#waiting.push({ statement })
  }

  giveWay(): Promise<void> {
    return this.flush()
  }

  /** Sends the queued statements now. */
  flush(): Promise<void> {
    const waiting = pack(this.#waiting)
    this.#waiting = []
    this.#isDue = false
    const flight = this.#landed.then(() => this.#fly(waiting.map(({ statement }) => statement)))
    this.#landed = flight
    return flight.then(
      (results) => {
        for (const [at, { answer }] of waiting.entries()) answer?.resolve(results[at] ?? [])
      },
      (error: unknown) => {
        for (const { answer } of waiting) answer?.reject(error)
        throw error
      },
    )
  }

  /** Errors are not lost here: they reject the queued statements and the next flight. */
  async #flushSoon(): Promise<void> {
    await setImmediate()
    if (this.#isDue) await this.flush().catch(() => {})
  }

  /** Waits for the flight in progress, and rejects any later one. */
  async end(): Promise<void> {
    const last = this.#landed
    this.#landed = Promise.reject(new Error('The transaction has ended.'))
    await Promise.allSettled([last, this.#landed])
  }
}
