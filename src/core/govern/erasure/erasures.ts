import * as z from 'zod'
import { AsknownError } from '../../../model/errors.ts'
import { memoryId } from '../../../model/ids.ts'
import { LIMITS } from '../../../model/limits.ts'
import { type Instant, isoTime, toIso } from '../../../model/time.ts'
import { listOf } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { tombstonesInReach } from '../../read/lookup.ts'

const input = z.strictObject({
  /** The memories to ask about. */
  ids: listOf(memoryId, LIMITS.batch).default([]),
})
export type ErasuresOptions = z.input<typeof input>

const output = z.object({
  /** Now, by the store's clock. */
  at: isoTime,
  /** When the handle's scope, or one around it, was last erased as a whole. */
  scopeErasedAt: isoTime.optional(),
  /** Those of the given memories that are erased. */
  ids: z.array(z.string()),
})
export type Erasures = z.output<typeof output>

export const erasures = operation({
  name: 'erasures',
  summary: 'Find out what has been erased',
  permission: 'read',
  input,
  output,
  run: ({ ids }, call) =>
    call.read(async (tables) => {
      const last = await lastScopeErasure(call, tables)
      return {
        at: toIso(call.present.clock),
        ...(last !== undefined && { scopeErasedAt: toIso(last) }),
        ids: (await tombstonesInReach(call, tables, ids)).map(({ id }) => id),
      }
    }),
})

/** A write that was on its way while its scope was erased would have gone with that. */
export async function expectNoErasureSince(
  call: Call,
  tables: Tables,
  madeAt: Instant,
): Promise<void> {
  if (madeAt > ((await lastScopeErasure(call, tables)) ?? -Infinity)) return
  const cause = 'The scope was erased after this request was made.'
  throw new AsknownError('ERASED', `${cause} Do not retry it.`)
}

async function lastScopeErasure(
  { keys, caller, present: { clock } }: Call,
  { erasedScopes, state }: Tables,
): Promise<Instant | undefined> {
  const times = await erasedScopes.timesOver(keys.seal(caller.tenant, caller.scope))
  // One that a wrong clock dated ahead was made before that clock was found to be wrong.
  const foundAt = state.timekeeping.setbacks.at(-1)?.foundAt
  const latestOf = (at: Instant): Instant => (at > clock ? (foundAt ?? at) : at)
  return times.length > 0 ? Math.max(...times.map(latestOf)) : undefined
}
