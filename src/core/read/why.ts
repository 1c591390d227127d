import * as z from 'zod'
import { commitment } from '../../model/audit/event.ts'
import { chunks } from '../../model/collections.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { item, toItem } from '../../model/memory.ts'
import { STANDINGS, standingHistory } from '../../model/standing.ts'
import { opening } from '../../model/text/excerpt.ts'
import { type Moment, momentOf, toIso } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from './lookup.ts'

const RELATIVE_TOKENS = 40

/** A related memory, with the opening of its text. */
const relative = item.pick({
  id: true,
  text: true,
  kind: true,
  standing: true,
  actor: true,
  origin: true,
  observedAt: true,
})
type Relative = z.output<typeof relative>

const provenance = item.extend({
  /** The evidence it was derived from. */
  cites: z.array(relative),
  /** What was derived from it, as far as the caller may see. */
  citedBy: z.array(relative),
  /** Whether `cites` or `citedBy` has more than the 100 that are shown. */
  truncated: z.boolean(),
  /** Every change of standing, oldest first. */
  history: z.array(z.object({ at: z.string(), standing: z.enum(STANDINGS), cause: z.string() })),
  /** What the audit log should hold for this text, in the event that wrote it. */
  commitment: z.string(),
})
export type Provenance = z.output<typeof provenance>

export const why = operation({
  name: 'why',
  permission: 'read',
  input: z.strictObject({ id: memoryId }),
  output: provenance,
  request: (id: string) => ({ id }),
  names: ({ id }) => [id],
  run: ({ id }, call) =>
    call.read(async (tables, now) => {
      const moment = momentOf({}, now)
      const { memory, salt } = expectLive(await lookUp(call, tables, [id]), id, now)
      const evidence = (await tables.citations.find('citing', [id])).map(({ cited }) => cited)
      const derived = (await tables.citations.find('cited', [id])).map(({ citing }) => citing)
      const cites = await relatives(call, tables, evidence, moment)
      const citedBy = await relatives(call, tables, derived, moment)
      call.record({
        memories: [id, ...[...cites.shown, ...citedBy.shown].map((other) => other.id)],
      })
      return {
        ...toItem(memory, call.caller.tenant, moment),
        cites: cites.shown,
        citedBy: citedBy.shown,
        truncated: cites.more || citedBy.more,
        history: standingHistory(memory, now).map((change) => ({
          ...change,
          at: toIso(change.at),
        })),
        commitment: commitment(salt, memory.text),
      }
    }),
})

async function relatives(
  call: Call,
  tables: Tables,
  ids: readonly string[],
  moment: Moment,
): Promise<{ shown: Relative[]; more: boolean }> {
  const found: Relative[] = []
  for (const some of chunks(ids.toSorted(), LIMITS.relatives)) {
    for (const { memory } of (await lookUp(call, tables, some)).live.values()) {
      const text = opening(memory.text, RELATIVE_TOKENS)
      found.push(relative.parse({ ...toItem(memory, call.caller.tenant, moment), text }))
    }
    if (found.length > LIMITS.relatives) break
  }
  found.sort((a, b) => a.observedAt.localeCompare(b.observedAt) || a.id.localeCompare(b.id))
  return { shown: found.slice(0, LIMITS.relatives), more: found.length > LIMITS.relatives }
}
