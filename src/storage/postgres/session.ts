import type { SqlStatement } from '../sql/database.ts'
import { fly, type Row } from './flight.ts'
import type { PostgresClient, PostgresPool } from './pool.ts'

/** After a restart, every idle connection of a pool may be dead. Our own has twenty, unless told otherwise. */
const MOST_DEAD_CONNECTIONS = 22

export const COMMIT: SqlStatement = { sql: 'commit', parameters: [] }
const ROLLBACK: SqlStatement = { sql: 'rollback', parameters: [] }

const ignore = (): void => {}

/** One connection, taken from a pool for one transaction. It throws the driver's own errors. */
export class Session {
  readonly #client: PostgresClient

  private constructor(client: PostgresClient) {
    this.#client = client
    // A broken connection also fails its statement. Unheard, this event would end the process.
    client.on('error', ignore)
  }

  /** Takes a connection and makes the first flight. If that is safe to repeat, a dead connection is just replaced. */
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

  /** Several statements in one text, with no values. */
  async script(text: string): Promise<void> {
    await this.#client.query({ text })
  }

  /** Rolls back and gives up the connection. Returns whether that was still working. */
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
