import type { Compilable } from 'kysely'
import type { Dialect, SqlStatement } from './database.ts'

type Values = Record<string, unknown>
type Path = readonly (string | number)[]

/** Stands for a value while a query is built. It knows where to find that value each time that the query runs. */
class Placeholder {
  readonly path: Path

  constructor(path: Path) {
    this.path = path
  }
}

const COMPILED = new WeakMap<Dialect, Map<string, SqlStatement>>()

/**
 * A statement whose text is built only once for each engine, since building takes longer than SQLite
 * does to run it. `build` gets placeholders in the shape of `values`, and must only pass them on.
 */
export function prepare<Given extends object>(
  dialect: Dialect,
  name: string,
  values: Given,
  build: (values: Given) => Compilable,
): SqlStatement {
  return fill(
    compiled(dialect, name, () => build(placeholdersFor(values, []) as Given)),
    values,
  )
}

/** As `prepare`, for a list of rows. The name must tell how many there are. */
export function prepareRows<Row extends object>(
  dialect: Dialect,
  name: string,
  rows: readonly Row[],
  build: (rows: Row[]) => Compilable,
): SqlStatement {
  const placeholders = (): Row[] => rows.map((row, at) => placeholdersFor(row, [at]) as Row)
  return fill(
    compiled(dialect, name, () => build(placeholders())),
    rows,
  )
}

function compiled(dialect: Dialect, name: string, build: () => Compilable): SqlStatement {
  const statements = COMPILED.get(dialect) ?? new Map<string, SqlStatement>()
  const known = statements.get(name)
  if (known) return known
  const { sql, parameters } = build().compile()
  // A value that was taken from anywhere else would be used again, for any tenant.
  if (!parameters.every((one) => one instanceof Placeholder || one === ''))
    throw new Error(`The prepared query ${name} holds a value of its own.`)
  COMPILED.set(dialect, statements.set(name, { sql, parameters }))
  return { sql, parameters }
}

function fill({ sql, parameters }: SqlStatement, values: object): SqlStatement {
  const filled = (one: unknown): unknown =>
    one instanceof Placeholder ? valueAt(one.path, values) : one
  return { sql, parameters: parameters.map(filled) }
}

function placeholdersFor(value: unknown, path: Path): unknown {
  if (value?.constructor !== Object) return new Placeholder(path)
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    placeholdersFor(field, [...path, name]),
  ])
  return Object.fromEntries(fields)
}

function valueAt(path: Path, values: unknown): unknown {
  let value = values
  for (const name of path) value = (value as Values)[name]
  return value
}
