import * as z from 'zod'
import { keyBy } from '../../model/collections.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { filter } from '../../model/memory/filter.ts'
import { identifier, listOf } from '../../model/validation.ts'
import type { Extraction } from '../../storage/memory/extractions.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call, Work } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectFound, outlinesInReach } from '../lookup/lookup.ts'
import { BUILT_IN, enqueue, termsOf } from './queue.ts'

const input = filter.omit({ kinds: true, exceptRefs: true }).extend({
  /** These turns, also if the present extractor has read them. */
  ids: listOf(memoryId, LIMITS.batch).optional(),
  /** Only those that the extractor of this name has read, even if that is the present one. */
  from: identifier.optional(),
  /** Also turns that no extractor was given, such as imported ones. */
  unread: z.boolean().default(false),
  /** Only count them. */
  dryRun: z.boolean().default(false),
})
export type ReprocessOptions = z.input<typeof input>

const output = z.object({
  /** How many turns now wait, and for which extractor. */
  queued: z.int(),
  extractor: z.string(),
  dryRun: z.boolean(),
})
export type Reprocessing = z.output<typeof output>

export const reprocess = operation({
  name: 'reprocess',
  summary: 'Have turns read again by the present extractor',
  permission: 'govern',
  input,
  output,
  names: ({ ids = [] }) => ids,
  run({ dryRun, ...request }, call) {
    const terms = termsOf(call.runtime)
    const work: Work<Reprocessing> = async (tables) => {
      const ids = await turnsFor(call, tables, request, terms.extractor)
      if (dryRun) call.record({ dryRun })
      else await enqueue(tables, ids, terms)
      return { queued: ids.length, extractor: terms.extractor, dryRun }
    }
    return dryRun ? call.read(work) : call.commit(work)
  },
})

/** Oldest first. */
async function turnsFor(
  call: Call,
  tables: Tables,
  { ids, from, unread, ...narrowing }: Omit<z.output<typeof input>, 'dryRun'>,
  present: string,
): Promise<string[]> {
  if (ids) expectFound(ids, (await outlinesInReach(tables, call.clearance, ids)).values())
  const shelves = await tables.shelves.idsWithin(call.caller.scope)
  const turns = await tables.memories.filings('shelf', shelves, { ...narrowing, kinds: ['turn'] })
  const named = new Set(ids)
  const matching = turns
    .filter(({ id }) => !ids || named.has(id))
    .sort((a, b) => a.slot - b.slot)
    .map(({ id }) => id)
  const extractions = keyBy(await tables.extractions.of(matching), ({ memory }) => memory)
  const isDue = (extraction: Extraction | undefined): boolean => {
    if (extraction?.state === 'closed') return false
    if (from !== undefined) return extraction?.extractor === from
    if (ids || !extraction) return unread || ids !== undefined
    // A process that lacks the model must not undo that model's work unasked.
    const isDowngrade = present === BUILT_IN && !extraction.extractor.startsWith('built-in/')
    return extraction.state !== 'done' || (extraction.extractor !== present && !isDowngrade)
  }
  return matching.filter((id) => isDue(extractions.get(id)))
}
