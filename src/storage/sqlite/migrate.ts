import { AsknownError } from '../../model/errors.ts'
import type { Connection } from './connection.ts'
import { FIXED_STATISTICS } from './statistics.ts'

export interface DatabaseFormat {
  /** Marks a file as this kind of database, in its header. */
  applicationId: number
  /** The script at index n takes version n to n + 1. A released script never changes. */
  migrations: readonly string[]
  /** A script that rewrites every table with text. Default: `vacuum`, which rewrites all tables. */
  rebuild?: string
}

/** Runs inside the write transaction, so that of several processes exactly one migrates. */
export function migrate<Schema>(
  connection: Connection<Schema>,
  path: string,
  format: DatabaseFormat,
): void {
  const { applicationId, migrations } = format
  for (const script of migrations.slice(versionOf(connection, path, format)))
    connection.exec(script)
  connection.exec(FIXED_STATISTICS)
  connection.exec(`
    pragma application_id = ${applicationId};
    pragma user_version = ${migrations.length};
  `)
}

/** 0 for an empty file. */
export function versionOf<Schema>(
  connection: Connection<Schema>,
  path: string,
  format: DatabaseFormat,
): number {
  const number = (query: string): number => Number(connection.values(query)[0])
  if (number('select count(*) from sqlite_schema') === 0) return 0
  if (number('select * from pragma_application_id') !== format.applicationId) {
    const cause = `${path} is damaged, or some other program's database.`
    throw new AsknownError(
      'CORRUPT',
      `${cause} Put a backup in its place, or choose another folder.`,
    )
  }
  return number('select * from pragma_user_version')
}
