import { type Expression, type SqlBool, sql } from 'kysely'

/** Matches the memories whose `ref` is this one, or a part of it (`ref#part`). */
export function isFrom(ref: string): Expression<SqlBool> {
  const ofPart = `${ref}#`
  return sql<SqlBool>`(ref = ${ref} or substr(ref, 1, length(${ofPart})) = ${ofPart})`
}

export function isNotFrom(ref: string): Expression<SqlBool> {
  return sql<SqlBool>`(ref is null or not ${isFrom(ref)})`
}
