import { type Expression, type SqlBool, sql } from 'kysely'
import type { Instant } from '../../model/time.ts'
import type { Dialect } from '../sql/database.ts'

// Each fragment here is correlated with the `memories` row of the enclosing query.

const DUPLICATES = sql`
  marks as keeping join memories as duplicates
    on duplicates.tenant = keeping.tenant and duplicates.id = keeping.memory
  where keeping.tenant = memories.tenant and keeping.other = memories.id
    and keeping.type = 'duplicate'`

/** The `AddedTags` of the memory's duplicates, as comma-separated JSON. Null if there are none. */
export const ADDED_TAGS = sql<string | null>`(
  select string_agg(
    '[' || duplicates.tags || ',' || keeping.recorded_at || ','
      || coalesce(cast(keeping.lifted_at as text), 'null') || ']',
    ','
  )
  from ${DUPLICATES} and duplicates.tags != '[]'
)`

/** Which duplicates add their tags to a memory. A duplicate never has a stronger origin than its original. */
export type Taggers = 'any' | 'sameOrigin'

/** Whether the memory, or one of its duplicates, has the tag. */
export function hasTag(
  dialect: Dialect,
  tag: string,
  taggers: Taggers = 'any',
): Expression<SqlBool> {
  const mayTag = taggers === 'any' ? sql`true` : sql`duplicates.origin = memories.origin`
  return sql`(
    ${dialect.hasElement('memories.tags', tag)} or exists (
      select 1 from ${DUPLICATES} and keeping.lifted_at is null and ${mayTag}
        and ${dialect.hasElement('duplicates.tags', tag)}
    )
  )`
}

/** Whether, at `knownAt`, the memory was not hidden as a duplicate of another. */
export function isNoDuplicate(knownAt: Instant): Expression<SqlBool> {
  return sql`not exists (
    select 1 from marks
    where marks.tenant = memories.tenant and marks.memory = memories.id and type = 'duplicate'
      and marks.recorded_at <= ${knownAt} and (lifted_at is null or lifted_at > ${knownAt})
  )`
}
