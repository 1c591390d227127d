import { AsknownError, messageOf } from '../../model/errors.ts'
import type { SqlStatement } from '../sql/database.ts'
import { Batching } from './batching.ts'
import { isStatementError, toFault } from './faults.ts'
import type { Row } from './flight.ts'
import type { PostgresPool } from './pool.ts'
import { COMMIT, Session } from './session.ts'

/** A transaction on one connection. It begins with its first flight, and commits with its last. */
export class PostgresTransaction<Schema> {
  readonly statements: Batching<Schema>
  readonly #pool: PostgresPool
  readonly #opening: readonly SqlStatement[]
  readonly #name: string
  #session: Session | undefined

  constructor(
    pool: PostgresPool,
    { name, tenant, opening }: { name: string; tenant: string; opening: readonly SqlStatement[] },
  ) {
    this.#pool = pool
    this.#opening = opening
    this.#name = name
    this.statements = new Batching(tenant, (statements) => this.#fly(statements))
  }

  /** Runs a multi-statement script. */
  async script(text: string): Promise<void> {
    await this.statements.flush()
    await this.#session?.script(text).catch((error: unknown) => {
      throw toFault(error, this.#name)
    })
  }

  async commit(): Promise<void> {
    this.statements.send(COMMIT)
    await this.statements.flush()
    this.#session?.release()
    this.#session = undefined
  }

  /** Rolls back. Never throws. */
  async abandon(): Promise<void> {
    await this.statements.end()
    await this.#session?.abandon()
  }

  async #fly(statements: readonly SqlStatement[]): Promise<Row[][]> {
    const commits = statements.at(-1) === COMMIT
    try {
      if (this.#session) return await this.#session.fly(statements)
      const { session, results } = await Session.begin(
        this.#pool,
        [...this.#opening, ...statements],
        { isRepeatable: !commits },
      )
      this.#session = session
      return results.slice(this.#opening.length)
    } catch (error) {
      const fault = toFault(error, this.#name)
      if (!commits || isStatementError(error)) throw fault
      throw new AsknownError(
        'UNAVAILABLE',
        'The commit got no answer, so the change is there whole or not at all. ' +
          `A retry with the same idempotencyKey is safe. ${messageOf(fault)}`,
      )
    }
  }
}
