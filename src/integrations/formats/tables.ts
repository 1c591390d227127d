import { AsknownError } from '../../model/errors.ts'
import type { ForeignDatabase } from '../../storage/sqlite/foreign-database.ts'
import { Fields } from './fields.ts'
import type { Located } from './source.ts'
import type { SourceFile } from './source-file.ts'

/** Opens another product's database, which must contain `table`. */
export function databaseWith(table: string, file: SourceFile): ForeignDatabase {
  const database = file.database()
  if (database.tables.includes(table)) return database
  const cause = `The database has no table ${table}.`
  throw new AsknownError('INVALID_INPUT', `${cause} Leave out --format, or name another file.`)
}

/** Loads a whole lookup table. `columns` is separated by spaces. */
export function allRows(database: ForeignDatabase, table: string, columns: string): Fields[] {
  return Array.from(database.rows(table, columns.split(/\s+/)), (row) => new Fields(row))
}

/** Streams a table's rows. The first column identifies a row in error messages. */
export function* eachRow(
  database: ForeignDatabase,
  table: string,
  columns: string,
): Generator<Located<Fields>> {
  const names = columns.split(/\s+/)
  let count = 0
  for (const row of database.rows(table, names)) {
    count++
    yield { at: `${table}, row ${row[names[0] ?? ''] ?? count}`, value: new Fields(row) }
  }
}
