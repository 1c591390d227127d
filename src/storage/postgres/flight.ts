import type { SqlStatement } from '../sql/database.ts'
import type { PostgresClient } from './pool.ts'

export type Row = Record<string, unknown>

interface Field {
  name: string
  dataTypeID: number
}

/** More of a client than its public type promises. A native one has no connection. */
interface Client {
  query(query: object): unknown
  connection?: Wire
  pipeline?: boolean
}

/** What is used of `pg`'s connection, which it gives to a query that submits itself. */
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

/** Used for each statement, so that an application's own parsers neither apply nor are changed. */
const types = {
  getTypeParser(oid: number): (text: string) => unknown {
    if (oid === BYTEA) return (text) => Buffer.from(text.slice('\\x'.length), 'hex')
    return NUMBERS.has(oid) ? Number : String
  },
}

/** Runs statements of one transaction in one round trip, and gives the rows of each. None runs after one that fails. */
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
  // A client in pipeline mode takes no such query, and sends them together by itself. A native one takes them in turn.
  const rowsOf = async ({ sql, parameters }: SqlStatement): Promise<Row[]> =>
    ((await client.query({ text: sql, values: parameters, types })) as { rows: Row[] }).rows
  if (client.pipeline) return Promise.all(statements.map(rowsOf))
  const results: Row[][] = []
  for (const statement of statements) results.push(await rowsOf(statement))
  return results
}

/**
 * Many statements before one Sync, by `pg`'s interface for queries that submit themselves. Unlike its
 * pipeline mode, that works on any application's pool. Values stay parameters, and so out of the
 * server's log. No statement is named, and one that follows its like is not parsed again.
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

/** Bytes go as they are, and all else in its text form. No array of ours is nested or holds a null. */
function toParameter(value: unknown): string | Buffer | null {
  if (typeof value === 'string') return value
  if (value === null || value === undefined) return null
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length)
  if (!Array.isArray(value)) return String(value)
  const elementOf = (one: unknown): unknown =>
    typeof one === 'string' ? `"${one.replace(/["\\]/g, '\\$&')}"` : one
  return `{${value.map(elementOf).join()}}`
}
