import * as z from 'zod'
import { AsknownError, unlessFault } from '../../../model/errors.ts'
import { isBeyondUser, narrow } from '../../../model/identity.ts'
import type { LocalScope } from '../../../model/scope.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Tombstone } from '../../../storage/memory/tombstones.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { tombstonesInReach } from '../../lookup/lookup.ts'
import { oweScrub, scrub } from '../../scrub/scrub.ts'
import { selection } from './selection.ts'

export const unblock = operation({
  name: 'unblock',
  summary: 'Let erased text be saved again',
  permission: 'erase',
  input: selection,
  output: z.object({ unblocked: z.int() }),
  names: ({ ids = [] }) => ids,
  async run({ ids = [], scope }, call) {
    const lifted = await call.commit(async (tables) => {
      const chosen = await tombstonesOf(call, tables, scope ? narrow(call.caller, scope) : ids)
      if (chosen.length < new Set(ids).size) {
        const cause = 'ids: at least one is not an erased memory of this scope.'
        throw new AsknownError('NOT_FOUND', `${cause} Take the id from the ERASED message.`)
      }
      if (!chosen.every((one) => mayLift(call, one))) {
        const cause = 'ids: a block also applies to other users.'
        throw new AsknownError('FORBIDDEN', `${cause} Lift it from a handle with no user.`)
      }
      const memories = await lift(tables, chosen)
      call.record({ memories })
      return memories
    })
    await unlessFault(scrub(call, call.caller.tenant))
    return { unblocked: lifted.length }
  },
})

/** Whether the caller may lift a block. A tombstone does not record `writtenFrom`, so only its own scope counts. */
export function mayLift({ caller }: Call, { scope }: Tombstone): boolean {
  return scope.user !== undefined || !isBeyondUser(caller, { scope: {} })
}

export function tombstonesOf(
  call: Call,
  tables: Tables,
  which: LocalScope | string[],
): Promise<Tombstone[]> {
  return Array.isArray(which)
    ? tombstonesInReach(call, tables, which)
    : tables.tombstones.within(call.keys.hashScope(call.caller.tenant, which))
}

/** Lets the text of erased memories be saved again, by dropping the hashes that recognise it. */
export async function lift(tables: Tables, chosen: readonly Tombstone[]): Promise<string[]> {
  const { tombstones, idempotency } = tables
  // A text that was stored twice, say as two kinds, is blocked twice.
  const blocks = await tombstones.byDigests(chosen.flatMap(({ digest }) => digest ?? []))
  const ids = [...blocks, ...chosen.filter(({ turn }) => turn)].map(({ id }) => id)
  await tombstones.dropDigests(ids)
  await idempotency.remove(ids)
  if (ids.length > 0) oweScrub(tables.state)
  return ids
}
