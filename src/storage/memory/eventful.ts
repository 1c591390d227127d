import { type SqlBool, sql } from 'kysely'

/**
 * Matches the memories that have anything that could affect an `Assessment`. Every other memory is always `current`,
 * and in most stores that is nearly all of them.
 */
export const IS_EVENTFUL = sql<SqlBool>`(
  claim_count > 0
  or valid_until is not null
  or anchors is not null
  or form is not null
  or exists (select 1 from marks where marks.tenant = memories.tenant and marks.memory = memories.id)
)`
