import { type Expression, type SqlBool, sql } from 'kysely'

/** Case-insensitive substring match. SQLite folds only ASCII letters, so there other letters must match exactly. */
export function contains(text: Expression<string>, part: string): Expression<SqlBool> {
  const pattern = `%${part.replace(/[!%_]/g, '!$&')}%`
  return sql<SqlBool>`lower(${text}) like lower(${pattern}) escape '!'`
}
