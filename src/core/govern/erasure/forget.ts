import * as z from 'zod'
import { keyBy, unique } from '../../../model/collections.ts'
import { AsknownError, messageOf } from '../../../model/errors.ts'
import { reachOf } from '../../../model/identity.ts'
import { type LocalScope, reaches } from '../../../model/scope.ts'
import { type Instant, toIso } from '../../../model/time.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { notFound, tombstonesInReach } from '../../read/lookup.ts'
import { erase, withDerived } from './erase.ts'
import { oweScrub, remainsAfter, scrub } from './scrub.ts'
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
  /** Whether the bytes are gone too, and not only the rows. */
  scrubbed: z.boolean(),
  /** If they are not, where they may still be. */
  remains: z.array(z.string()),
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
    const { tenant } = call.caller
    const scope = given.scope && narrow(call.caller, given.scope)
    const survey = async (tables: Tables, now: Instant): Promise<[FiledId[], Receipt]> => {
      const named = scope ? await withinScope(tables, scope) : await byIds(call, tables, ids)
      const all = await withDerived(tables, named)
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

    // An erasure cannot be undone, so find out first that the log can take its event.
    await call.recorder.drain(tenant)
    const result = await call.commit(async (tables, now) => {
      const [memories, result] = await survey(tables, now)
      const unblocked = block ? [] : await lift(call, tables, scope ?? ids)
      await erase(tables, memories, { at: now, block, seal: (of) => call.keys.seal(tenant, of) })
      if (scope) oweScrub(tables.state, { names: true })
      const definitions = scope && (await eraseDefinitions(tables, call.keys.seal(tenant, scope)))
      const detail = { memories: memories.map(({ id }) => id), block, definitions }
      call.record({ ...detail, unblocked: unblocked.length || undefined }, scope)
      return result
    })
    const done = await scrub(call, tenant).catch((cause: unknown) => {
      const message = 'The memories are erased, but the erasure is not finished: call forget again.'
      throw new AsknownError('UNAVAILABLE', `${message} ${messageOf(cause)}`, { cause })
    })
    const remains = remainsAfter(call.runtime, done)
    return { ...result, scrubbed: remains.length === 0, remains }
  },
})

/** What lies within the scope, and what was written from there into a wider one. */
async function withinScope({ shelves, memories }: Tables, scope: LocalScope): Promise<FiledId[]> {
  const ids = (await shelves.within(scope)).map(({ id }) => id)
  const found = [
    ...(await memories.filings('shelf', ids)),
    ...(await memories.filings('written_from', ids)),
  ]
  return [...keyBy(found, ({ id }) => id).values()]
}

async function eraseDefinitions(tables: Tables, sealed: LocalScope): Promise<string[] | undefined> {
  const ids = (await tables.definitions.within(sealed)).map(({ id }) => id)
  if (ids.length === 0) return undefined
  await tables.definitions.remove(ids)
  return ids
}

/** An id that is already erased is passed over, so that a retry is safe. Any other miss refuses. */
async function byIds(call: Call, tables: Tables, ids: readonly string[]): Promise<FiledId[]> {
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
