import type { Compilable } from 'kysely'
import type { Dialect, SqlStatement } from './database.ts'

type Values = Record<string, unknown>
type Path = readonly (string | number)[]

/** Stands in for a parameter while a query is built. `path` locates the real value each time the query runs. */
class Placeholder {
  readonly path: Path

  constructor(path: Path) {
    this.path = path
  }
}

const COMPILED = new WeakMap<Dialect, Map<string, SqlStatement>>()

/**
 * Returns a statement whose SQL is built once per dialect and cached under `name`, because building a query takes
 * longer than SQLite takes to run it. `build` receives placeholders in the shape of `values`. It must pass them to
 * the query builder without inspecting them.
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

/** Like `prepare`, for a list of rows. `name` must include the row count. */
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
  // A value that is not a placeholder would be cached with the statement, and reused for every tenant.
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
