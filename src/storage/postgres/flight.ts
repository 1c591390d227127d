import type { SqlStatement } from '../sql/database.ts'
import type { PostgresClient } from './pool.ts'

export type Row = Record<string, unknown>

interface Field {
  name: string
  dataTypeID: number
}

/** The client's members that `PostgresClient` does not declare. A `pg-native` client has no `connection`. */
interface Client {
  query(query: object): unknown
  connection?: Wire
  pipeline?: boolean
}

/** The parts of `pg`'s connection that are used here. `pg` passes it to a custom query's `submit`. */
interface Wire {
  stream: { cork?(): void; uncork?(): void }
  parse(message: { text: string }): void
  bind(message: { values: unknown[] }): void
  describe(message: { type: 'P' }): void
  execute(message: object): void
  sync(): void
}

const BYTEA = 17
/** `bigint`, `smallint`, `integer` and `double precision`. No value that we store needs 54 bits. */
const NUMBERS = new Set([20, 21, 23, 701])

/** Per-statement type parsers, so that the application's global parsers are neither used nor changed. */
const types = {
  getTypeParser(oid: number): (text: string) => unknown {
    if (oid === BYTEA) return (text) => Buffer.from(text.slice('\\x'.length), 'hex')
    return NUMBERS.has(oid) ? Number : String
  },
}

/** Runs statements of one transaction in one round trip, and returns the rows of each. Stops at the first failure. */
export async function fly(
  given: PostgresClient,
  statements: readonly SqlStatement[],
): Promise<Row[][]> {
  const client = given as unknown as Client
  if (client.connection && !client.pipeline) {
    return new Promise((resolve, reject) => {
      client.query(
        new Flight(statements, (error, rows = []) => (error ? reject(error) : resolve(rows))),
      )
    })
  }
  // Other clients reject custom queries. Pipeline mode batches by itself, and a native client runs them one by one.
  const rowsOf = async ({ sql, parameters }: SqlStatement): Promise<Row[]> =>
    ((await client.query({ text: sql, values: parameters, types })) as { rows: Row[] }).rows
  if (client.pipeline) return Promise.all(statements.map(rowsOf))
  const results: Row[][] = []
  for (const statement of statements) results.push(await rowsOf(statement))
  return results
}

/**
 * Sends many statements before one Sync message, through `pg`'s Submittable interface. Unlike pipeline mode, that
 * works with any application's pool. Values stay parameters, which keeps them out of the server's log. Statements are
 * unnamed, and consecutive statements with the same SQL are parsed once.
 */
class Flight {
  /** `pg` wraps this to time the query. */
  callback: (error: Error | undefined, rows?: Row[][]) => void
  readonly statements: readonly SqlStatement[]
  readonly #results: Row[][] = []
  #rows: Row[] = []
  #columns: { name: string; parse(text: string): unknown }[] = []

  constructor(statements: readonly SqlStatement[], callback: Flight['callback']) {
    this.statements = statements
    this.callback = callback
  }

  submit(wire: Wire): void {
    wire.stream.cork?.()
    this.statements.forEach(({ sql, parameters }, at) => {
      const isNew = sql !== this.statements[at - 1]?.sql
      if (isNew) wire.parse({ text: sql })
      wire.bind({ values: parameters.map(toParameter) })
      if (isNew) wire.describe({ type: 'P' })
      wire.execute({})
    })
    wire.sync()
    wire.stream.uncork?.()
  }

  handleRowDescription({ fields }: { fields: Field[] }): void {
    this.#columns = fields.map(({ name, dataTypeID }) => ({
      name,
      parse: types.getTypeParser(dataTypeID),
    }))
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Row = {}
    this.#columns.forEach(({ name, parse }, at) => {
      const text = fields[at] ?? null
      row[name] = text === null ? null : parse(text)
    })
    this.#rows.push(row)
  }

  handleCommandComplete(): void {
    this.#results.push(this.#rows)
    this.#rows = []
  }

  handleError(error: Error): void {
    this.callback(error)
  }

  handleReadyForQuery(): void {
    this.callback(undefined, this.#results)
  }
}

/** Sends bytes as binary, and everything else as text. Our arrays are never nested, and never contain null. */
function toParameter(value: unknown): string | Buffer | null {
  if (typeof value === 'string') return value
  if (value === null || value === undefined) return null
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length)
  if (!Array.isArray(value)) return String(value)
  const elementOf = (one: unknown): unknown =>
    typeof one === 'string' ? `"${one.replace(/["\\]/g, '\\$&')}"` : one
  return `{${value.map(elementOf).join()}}`
}
