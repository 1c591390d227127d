import * as z from 'zod'
import { idsOf, keyBy } from '../../model/collections.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { filter } from '../../model/memory/filter.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { isHistory } from '../../model/memory/memory.ts'
import { identifier, listOf } from '../../model/validation.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call, Work } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectFound, outlinesInReach } from '../lookup/lookup.ts'
import { BUILT_IN, enqueue, READ_KINDS, termsOf } from './queue.ts'

const input = filter.omit({ kinds: true, exceptRefs: true }).extend({
  /** These turns, even if the current extractor has read them. */
  ids: listOf(memoryId, LIMITS.batch).optional(),
  /** Only the turns that the named extractor has read, even if it is the current one. */
  from: identifier.optional(),
  /** Also the memories that no extractor has read: users' imported turns, notes and preferences. */
  unread: z.boolean().default(false),
  /** Only count the turns. */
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
  summary: 'Extract facts from turns again',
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
  const shelves = await tables.shelves.within(call.caller.scope)
  const filed = await tables.memories.filings('shelf', idsOf(shelves), {
    ...narrowing,
    kinds: [...READ_KINDS],
  })
  const outlines = await tables.memories.outlines('id', idsOf(filed))
  const isOfUser = (one: Outline): boolean =>
    one.scope.user !== undefined && !one.form && one.claimCount === 0 && !isHistory(one)
  const turns = outlines.filter((one) => one.kind === 'turn' || isOfUser(one))
  const spoken = await tables.memories.turnsAmong(idsOf(turns))
  const replies = new Set(
    spoken.flatMap(({ id, speaker }) => (speaker === 'assistant' || speaker === 'tool' ? id : [])),
  )
  const named = new Set(ids)
  const matching = turns
    .filter(({ id }) => !ids || named.has(id))
    .sort((a, b) => a.seq - b.seq)
    .map(({ id }) => id)
  const extractions = keyBy(await tables.extractions.of(matching), ({ memory }) => memory)
  const isDue = (id: string): boolean => {
    const extraction = extractions.get(id)
    if (extraction?.state === 'closed') return false
    if (from !== undefined) return extraction?.extractor === from
    if (ids || !extraction) return ids !== undefined || (unread && !replies.has(id))
    // A process that lacks the model must not, by default, replace its results with the built-in extractor's.
    const isDowngrade = present === BUILT_IN && !extraction.extractor.startsWith('built-in/')
    return extraction.state !== 'done' || (extraction.extractor !== present && !isDowngrade)
  }
  return matching.filter(isDue)
}
