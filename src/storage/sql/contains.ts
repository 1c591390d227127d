import { type Expression, type SqlBool, sql } from 'kysely'

/** Whether a text has these characters in it. SQLite knows only the case of ASCII letters, so others may have to match as typed. */
export function contains(text: Expression<string>, part: string): Expression<SqlBool> {
  const pattern = `%${part.replace(/[!%_]/g, '!$&')}%`
  return sql<SqlBool>`lower(${text}) like lower(${pattern}) escape '!'`
}
