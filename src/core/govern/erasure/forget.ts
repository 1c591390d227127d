import * as z from 'zod'
import { keyBy, unique } from '../../../model/collections.ts'
import { reachOf } from '../../../model/identity.ts'
import { reaches } from '../../../model/scope.ts'
import { type Instant, toIso } from '../../../model/time.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { notFound, tombstonesInReach } from '../../read/lookup.ts'
import { eraseAndRecord, withDerived } from './erase.ts'
import { expectErasable } from './objections.ts'
import { eraseTraces, withinScope } from './scope.ts'
import { finishErasure, scrubbing } from './scrub.ts'
import { narrow, selection } from './selection.ts'
import { lift } from './unblock.ts'

const input = selection.safeExtend({
  /** Refuse the erased text if it is saved again in its scope. Default: true. */
  block: z.boolean().default(true),
  /** Only count what would be erased. */
  dryRun: z.boolean().default(false),
})
export type ForgetOptions = z.input<typeof input>

const receipt = z.object({
  /** The id of its event in the audit log, which lists every erased id. */
  id: z.string(),
  at: z.string(),
  /** How many memories were erased, `derived` ones included. */
  erased: z.number(),
  /** How many of them went only because they cite an erased memory. */
  derived: z.number(),
  blocked: z.boolean(),
  ...scrubbing.shape,
  dryRun: z.boolean(),
})
export type Receipt = z.output<typeof receipt>

export const forget = operation({
  name: 'forget',
  permission: 'erase',
  input,
  output: receipt,
  request: (options: ForgetOptions) => options,
  names: ({ ids = [] }) => ids,
  async run({ ids = [], block, dryRun, ...given }, call) {
    const scope = given.scope && narrow(call.caller, given.scope)
    const survey = async (tables: Tables, now: Instant): Promise<[FiledId[], Receipt]> => {
      const named = scope ? await withinScope(tables, scope) : await byIds(call, tables, ids)
      const all = await withDerived(tables, named)
      await expectErasable(call, tables, all)
      const counts = { erased: all.length, derived: all.length - named.length }
      return [
        all,
        {
          id: call.id,
          at: toIso(now),
          ...counts,
          blocked: block,
          scrubbed: false,
          remains: [],
          dryRun,
        },
      ]
    }

    if (dryRun) {
      call.record({ dryRun })
      return (await call.read(survey))[1]
    }

    const result = await call.commitToLedger(async (tables, now) => {
      const [memories, result] = await survey(tables, now)
      const unblocked = block ? [] : await lift(call, tables, scope ?? ids)
      await eraseAndRecord(call, tables, memories, { at: now, block })
      if (scope) await eraseTraces(call, tables, scope)
      call.record({ unblocked: unblocked.length || undefined })
      return result
    })
    return { ...result, ...(await finishErasure(call)) }
  },
})

/** An id that is already erased is passed over, so that a retry is safe. Any other miss refuses. */
export async function byIds(
  call: Call,
  tables: Tables,
  ids: readonly string[],
): Promise<FiledId[]> {
  const reach = reachOf(call.caller)
  const filed = await tables.memories.filings('id', ids)
  const shelves = await tables.shelves.byIds(unique(filed.map(({ shelf }) => shelf)))
  const reached = new Set(shelves.filter((shelf) => reaches(reach, shelf)).map(({ id }) => id))
  const live = filed.filter(({ shelf }) => reached.has(shelf))
  const known = keyBy([...live, ...(await tombstonesInReach(call, tables, ids))], ({ id }) => id)
  const missing = ids.find((id) => !known.has(id))
  if (missing !== undefined) throw notFound(missing)
  return live
}
