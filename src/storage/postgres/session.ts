import { Kysely, type PostgresPool as KyselyPool, PostgresDialect } from 'kysely'
import { toFault } from './faults.ts'
import type { PostgresClient, PostgresPool } from './pool.ts'

const BYTEA = 17
/** `bigint`, `smallint`, `integer` and `double precision`. No value that we store needs 54 bits. */
const NUMBERS = new Set([20, 21, 23, 701])

/** Given with each statement, so that an application's own parsers neither apply nor are changed. */
const types = {
  getTypeParser(oid: number): (text: string) => unknown {
    if (oid === BYTEA) return (text) => Buffer.from(text.slice('\\x'.length), 'hex')
    return NUMBERS.has(oid) ? Number : String
  },
}

const ignore = (): void => {}

/** One connection, taken from a pool for one transaction. Its statements are never named. */
export class Session {
  readonly #client: PostgresClient
  readonly #name: string

  private constructor(client: PostgresClient, name: string) {
    this.#client = client
    this.#name = name
    // A broken connection also fails its statement. Unheard, this event would end the process.
    client.on('error', ignore)
  }

  static async take(pool: PostgresPool, name: string): Promise<Session> {
    try {
      return new Session(await pool.connect(), name)
    } catch (error) {
      throw toFault(error, name)
    }
  }

  /** Without values, `text` may be several statements, which then take one round trip. */
  async query(text: string, values?: unknown[]): Promise<unknown> {
    const config = { text, values, types }
    try {
      return await this.#client.query(config)
    } catch (error) {
      throw toFault(error, this.#name)
    }
  }

  literal(text: string): string {
    return this.#client.escapeLiteral(text)
  }

  builder<Schema>(): Kysely<Schema> {
    const client = {
      query: (text: string, values: unknown[]) => this.query(text, values),
      release: ignore,
    }
    const pool = { connect: async () => client, end: async () => {} } as KyselyPool
    return new Kysely({ dialect: new PostgresDialect({ pool }) })
  }

  /** Rolls back and gives up the connection. Returns whether that was still working. */
  async abandon(): Promise<boolean> {
    const working = await this.query('rollback').then(
      () => true,
      () => false,
    )
    this.release({ broken: !working })
    return working
  }

  release({ broken } = { broken: false }): void {
    if (!broken) this.#client.off('error', ignore)
    this.#client.release(broken)
  }
}
