import * as z from 'zod'
import { idsOf } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import { isBeyondUser, reachOf } from '../../../model/identity.ts'
import { memoryId } from '../../../model/ids.ts'
import { LIMITS } from '../../../model/limits.ts'
import { reaches, scope } from '../../../model/scope.ts'
import { listOf } from '../../../model/validation.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { expectFound, tombstonesInReach } from '../../lookup/lookup.ts'
import { expectOwnUser } from '../../marks/authority.ts'
import type { SpreadOptions } from './spread.ts'

export const selectors = z.strictObject({
  ids: listOf(memoryId, LIMITS.batch).optional(),
  /** At least one field. It can only narrow the handle's scope. */
  scope: scope
    .refine((given) => Object.keys(given).length > 0, 'must set at least one field, such as user')
    .optional(),
})

/** Some memories by id, or all those within a scope. */
export const selection = selectors.refine(
  ({ ids, scope }) => !ids !== !scope,
  'give either ids or scope, and not both',
)

export type Selection = z.input<typeof selection>

/** The cascade options for erasing memories that the caller names by id. */
export function spreadOptionsFor({ caller }: Call, named: readonly string[]): SpreadOptions {
  return {
    named,
    takesDuplicate: (duplicate) => !isBeyondUser(caller, duplicate),
    takesCopy(copy) {
      if (!isBeyondUser(caller, copy)) return true
      const cause = "ids: a memory was moved, and its copy is now another user's."
      throw new AsknownError('FORBIDDEN', `${cause} Erase it from a handle with no user.`)
    },
  }
}

/** Skips ids that are already erased, so that a retry is safe. Throws if any other id is not found. */
export async function filedByIds(
  call: Call,
  tables: Tables,
  ids: readonly string[],
): Promise<FiledId[]> {
  const reach = reachOf(call.caller)
  const live = (await tables.memories.outlines('id', ids)).filter((one) => reaches(reach, one))
  expectFound(ids, [...live, ...(await tombstonesInReach(call, tables, ids))])
  for (const memory of live) expectOwnUser(call.caller, memory)
  return tables.memories.filings('id', idsOf(live))
}
