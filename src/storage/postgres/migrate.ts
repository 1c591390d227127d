import { type Kysely, sql } from 'kysely'
import { AsknownError } from '../../model/errors.ts'
import { needsMigration } from '../engine/format-version.ts'
import type { Opening } from '../engine/place.ts'
import { WHOLE_STORE } from '../sql/database.ts'
import type { PostgresDatabase } from './postgres-database.ts'

/** The script at index n takes version n to n + 1. A released script never changes. */
export type Migrations = readonly string[]

/** Of several processes that start at once, the first to get the lock migrates. */
export async function migrate<Schema>(
  database: PostgresDatabase<Schema>,
  schema: string,
  migrations: Migrations,
  opening: Opening,
): Promise<void> {
  const isDue = (version: number): boolean =>
    needsMigration(database.name, version, migrations.length, opening)
  if (!isDue(await database.read(WHOLE_STORE, ({ sql: db }) => versionOf(db, schema)))) return
  await database.transact(WHOLE_STORE, async (transaction) => {
    const db = transaction.statements.sql
    const version = await versionOf(db, schema)
    if (!isDue(version)) return
    await expectUnicode(db)
    // "if not exists" would ask for the right to create schemas even where it does exist.
    const { rows } = await sql`select from pg_namespace where nspname = ${schema}`.execute(db)
    if (rows.length === 0) await sql`create schema ${sql.id(schema)}`.execute(db)
    const script = `
      set local search_path = "${schema}", pg_temp;
      ${migrations.slice(version).join('')}
      update asknown_format set version = ${migrations.length};
    `
    await transaction.script(script)
  })
}

/** 0 for a schema that is missing or empty. */
export async function versionOf<Schema>(database: Kysely<Schema>, schema: string): Promise<number> {
  const tables = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = ${schema}
  `.execute(database)
  if (tables.rows.length === 0) return 0
  if (!tables.rows.some(({ name }) => name === 'asknown_format')) {
    const cause = `The PostgreSQL schema ${schema} holds some other program's tables.`
    throw new AsknownError('INVALID_INPUT', `${cause} Choose another with the "schema" option.`)
  }
  const { rows } = await sql<{
    version: number
  }>`select version from ${sql.id(schema, 'asknown_format')}`.execute(database)
  return rows[0]?.version ?? 0
}

/** SQL_ASCII stores bytes unchanged, so it can also store any text. */
async function expectUnicode<Schema>(database: Kysely<Schema>): Promise<void> {
  const { rows } = await sql<{ server_encoding: string }>`show server_encoding`.execute(database)
  const encoding = rows[0]?.server_encoding
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return
  const cause = `The PostgreSQL database has the encoding ${encoding}, which cannot hold all text.`
  throw new AsknownError('INVALID_INPUT', `${cause} Use one that was created with UTF8.`)
}
