import { type Expression, type SqlBool, sql } from 'kysely'
import type { Instant } from '../../model/time.ts'
import type { Dialect } from '../database.ts'

// Each of these is about the row of `memories` in the query around it.

const REPEATS = sql`
  marks as repeating join memories as repeats
    on repeats.tenant = repeating.tenant and repeats.id = repeating.memory
  where repeating.tenant = memories.tenant and repeating.other = memories.id
    and repeating.type = 'repeat'`

/** The `AddedTags` of its repeats, as JSON with commas between. Null if it has none. */
export const ADDED_TAGS = sql<string | null>`(
  select string_agg(
    '[' || repeats.tags || ',' || repeating.recorded_at || ','
      || coalesce(cast(repeating.lifted_at as text), 'null') || ']',
    ','
  )
  from ${REPEATS} and repeats.tags != '[]'
)`

/** Whose repeats give a memory their tags. No repeat has a stronger origin than its memory. */
export type Taggers = 'any' | 'sameOrigin'

/** Whether it has the tag, or one of its repeats has. */
export function hasTag(
  dialect: Dialect,
  tag: string,
  taggers: Taggers = 'any',
): Expression<SqlBool> {
  const mayTag = taggers === 'any' ? sql`true` : sql`repeats.origin = memories.origin`
  return sql`(
    ${dialect.hasElement('memories.tags', tag)} or exists (
      select 1 from ${REPEATS} and repeating.lifted_at is null and ${mayTag}
        and ${dialect.hasElement('repeats.tags', tag)}
    )
  )`
}

/** Whether it was anything but a repeat that is kept in reserve. */
export function isNoRepeat(knownAt: Instant): Expression<SqlBool> {
  return sql`not exists (
    select 1 from marks
    where marks.tenant = memories.tenant and marks.memory = memories.id and type = 'repeat'
      and marks.recorded_at <= ${knownAt} and (lifted_at is null or lifted_at > ${knownAt})
  )`
}
