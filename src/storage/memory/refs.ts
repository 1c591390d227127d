import { type Expression, type SqlBool, sql } from 'kysely'

/** True of each row of `memories` that has this `ref`, or one that adds a part to it. */
export function isFrom(ref: string): Expression<SqlBool> {
  const ofPart = `${ref}#`
  return sql<SqlBool>`(ref = ${ref} or substr(ref, 1, length(${ofPart})) = ${ofPart})`
}

export function isNotFrom(ref: string): Expression<SqlBool> {
  return sql<SqlBool>`(ref is null or not ${isFrom(ref)})`
}
