import { type SqlBool, sql } from 'kysely'

/**
 * True of each row of `memories` that has anything on which an `Assessment` could rest. Every other
 * memory is `current` at all times, and in most stores that is nearly all of them.
 */
export const IS_EVENTFUL = sql<SqlBool>`(
  claim_count > 0
  or valid_until is not null
  or anchors is not null
  or form is not null
  or exists (select 1 from marks where marks.tenant = memories.tenant and marks.memory = memories.id)
)`
