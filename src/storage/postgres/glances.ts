import { setImmediate } from 'node:timers/promises'
import type { SqlStatement } from '../sql/database.ts'
import { isStatementError } from './faults.ts'
import type { Row } from './flight.ts'
import { BEGIN_READING, entering, PLAN_ONCE } from './opening.ts'
import type { PostgresPool } from './pool.ts'
import { COMMIT, Session } from './session.ts'

interface Glance {
  schema: string
  statements: readonly SqlStatement[]
}

interface Gathering {
  glances: Glance[]
  results: Promise<Row[][][]>
}

/** Combines a tenant's concurrent glances into one flight, even if they read different schemas. */
export class Glances {
  readonly #pool: PostgresPool
  readonly #gatherings = new Map<string, Gathering>()

  constructor(pool: PostgresPool) {
    this.#pool = pool
  }

  async take(tenant: string, glance: Glance): Promise<Row[][]> {
    const { glances, results } = this.#gatherings.get(tenant) ?? this.#gather(tenant)
    const at = glances.push(glance) - 1
    try {
      return (await results)[at] ?? []
    } catch (error) {
      // Retry each glance alone, so that an error in the audit log does not fail a read of the store.
      if (glances.length === 1 || !isStatementError(error)) throw error
      return (await this.#fly(tenant, [glance])).flat()
    }
  }

  #gather(tenant: string): Gathering {
    const glances: Glance[] = []
    const results = setImmediate().then(() => {
      this.#gatherings.delete(tenant)
      return this.#fly(tenant, glances)
    })
    this.#gatherings.set(tenant, { glances, results })
    return { glances, results }
  }

  async #fly(tenant: string, glances: readonly Glance[]): Promise<Row[][][]> {
    const all = glances.flatMap(({ schema, statements }) => [
      entering(schema, tenant),
      ...statements,
    ])
    const { session, results } = await Session.begin(
      this.#pool,
      [BEGIN_READING, PLAN_ONCE, ...all, COMMIT],
      {
        isRepeatable: true,
      },
    )
    session.release()
    const answers = results.slice(2)
    return glances.map(({ statements }) => answers.splice(0, statements.length + 1).slice(1))
  }
}
