import type { SqlStatement } from '../sql/database.ts'
import { fly, type Row } from './flight.ts'
import type { PostgresClient, PostgresPool } from './pool.ts'

/** After a server restart, all of a pool's idle connections may be dead. Our default pool size is 20. */
const MOST_DEAD_CONNECTIONS = 22

export const COMMIT: SqlStatement = { sql: 'commit', parameters: [] }
const ROLLBACK: SqlStatement = { sql: 'rollback', parameters: [] }

const ignore = (): void => {}

/** One connection, checked out of a pool for one transaction. Throws the driver's errors unconverted. */
export class Session {
  readonly #client: PostgresClient

  private constructor(client: PostgresClient) {
    this.#client = client
    // The running statement reports the error too. Without a listener, this event would crash the process.
    client.on('error', ignore)
  }

  /** Checks out a connection and sends the first flight. If `isRepeatable`, a dead connection causes a retry. */
  static async begin(
    pool: PostgresPool,
    statements: readonly SqlStatement[],
    { isRepeatable }: { isRepeatable: boolean },
  ): Promise<{ session: Session; results: Row[][] }> {
    for (let dead = 0; ; dead++) {
      const session = new Session(await pool.connect())
      try {
        return { session, results: await session.fly(statements) }
      } catch (error) {
        const isWorking = await session.abandon()
        if (isWorking || !isRepeatable || dead === MOST_DEAD_CONNECTIONS) throw error
      }
    }
  }

  fly(statements: readonly SqlStatement[]): Promise<Row[][]> {
    return fly(this.#client, statements)
  }

  /** Runs a multi-statement script with no parameters. */
  async script(text: string): Promise<void> {
    await this.#client.query({ text })
  }

  /** Rolls back and releases the connection. Returns whether the connection was still working. */
  async abandon(): Promise<boolean> {
    const isWorking = await this.fly([ROLLBACK]).then(
      () => true,
      () => false,
    )
    this.release({ broken: !isWorking })
    return isWorking
  }

  release({ broken } = { broken: false }): void {
    if (!broken) this.#client.off('error', ignore)
    this.#client.release(broken)
  }
}
