import { groupBy, unique } from '../../model/collections.ts'
import type { SqlStatement } from '../sql/database.ts'
import type { Row } from './flight.ts'
/** A statement queued for the next flight. `answer` is absent if nobody awaits the result. */
export interface Waiting {
  statement: SqlStatement
  answer?: { resolve(rows: Row[]): void; reject(error: unknown): void }
}

/**
 * Merges queued statements into as few as possible. Queries with no write between them can be reordered: identical
 * queries run once, lookups in the same column (`seeks`) are combined, and the rest are grouped by their SQL so that
 * it is parsed once.
 */
export function pack(waiting: readonly Waiting[]): Waiting[] {
  const packed: Waiting[] = []
  let queries: Waiting[] = []
  const packQueries = (): void => {
    for (const alike of groupBy(queries, ({ statement }) => statement.sql).values())
      for (const same of groupBy(alike, fixedPart).values()) packed.push(asOne(same))
    queries = []
  }
  for (const next of waiting) {
    if (next.statement.sql.startsWith('select')) queries.push(next)
    else {
      packQueries()
      packed.push(next)
    }
  }
  packQueries()
  return packed
}

function fixedPart({ statement: { parameters, seeks } }: Waiting): string {
  return JSON.stringify(seeks ? parameters.slice(0, -1) : parameters)
}

function asOne(same: readonly [Waiting, ...Waiting[]]): Waiting {
  const [first] = same
  if (same.length === 1) return first
  const { sql, parameters, seeks } = first.statement
  const soughtBy = ({ statement }: Waiting): unknown[] => statement.parameters.at(-1) as unknown[]
  return {
    statement: {
      sql,
      parameters: seeks ? parameters.with(-1, unique(same.flatMap(soughtBy))) : parameters,
    },
    answer: {
      resolve(rows) {
        const byValue = seeks && groupBy(rows, (row) => row[seeks])
        for (const one of same)
          one.answer?.resolve(
            byValue
              ? unique(soughtBy(one)).flatMap((value) => byValue.get(value) ?? [])
              : [...rows],
          )
      },
      reject(error) {
        for (const { answer } of same) answer?.reject(error)
      },
    },
  }
}
