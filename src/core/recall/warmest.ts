import { keyBy } from '../../model/collections.ts'
import { ageOf } from '../../model/memory/temperature.ts'
import type { Standing } from '../../model/standing/standing.ts'
import type { Instant } from '../../model/time.ts'
import type { Aged } from '../../storage/memory/selections.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { growingBatches } from './batches.ts'
import type { DeliveryFilter, Examined } from './delivery-filter.ts'
import type { Hit } from './search.ts'
import { bestFirst } from './signals.ts'
import { WEIGHTS } from './weights.ts'

/** The most stale or contested memories to skip while looking for current ones. */
const MOST_DOUBTED = 200

/** One read of a brief. */
export interface BriefRead {
  call: Call
  tables: Tables
  deliveryFilter: DeliveryFilter
  shelves: readonly Shelf[]
}

export type Unplaced = Omit<Hit, 'place' | 'relevance'>

function warmthOf(memory: Omit<Aged, 'id'>, now: Instant): number {
  return memory.importance / (1 + ageOf(memory, now))
}

/** The best `count` deliverable memories, by importance and age. */
export async function warmestOf(
  { call, tables, deliveryFilter }: BriefRead,
  memories: readonly Aged[],
  count: number,
): Promise<Unplaced[]> {
  const now = call.present.clock
  const ids = memories.toSorted((a, b) => warmthOf(b, now) - warmthOf(a, now)).map(({ id }) => id)
  return scored(tables, await firstDeliverable(deliveryFilter, ids, count), now)
}

/** A brief is shown unasked, so it leaves out external memories. */
async function firstDeliverable(
  deliveryFilter: DeliveryFilter,
  ids: readonly string[],
  count: number,
): Promise<Examined[]> {
  const found: Examined[] = []
  for (const some of growingBatches(ids, count)) {
    const deliverable = keyBy(await deliveryFilter.deliverable(some), ({ memory }) => memory.id)
    const inOrder = some.flatMap((id) => deliverable.get(id) ?? [])
    found.push(...inOrder.filter(({ memory }) => memory.origin !== 'external'))
    const current = found.filter((one) => !isDoubted(one))
    if (current.length >= count || found.length >= count + MOST_DOUBTED) break
  }
  return found.sort((a, b) => isDoubted(a) - isDoubted(b)).slice(0, count)
}

/** Best first. Current memories come before all others, whatever their importance. */
async function scored(
  { memories }: Tables,
  examined: readonly Examined[],
  now: Instant,
): Promise<Unplaced[]> {
  const worth: Partial<Record<Standing, number>> = WEIGHTS.standing
  const stored = await memories.bySeqs(examined.map(({ memory }) => memory.seq))
  const hits = stored.map(({ memory }, at) => {
    const one = examined[at] as Examined
    const score = warmthOf(memory, now) * (worth[one.status.standing] ?? 1)
    return { ...one, memory, score, signals: { parts: {}, factors: {} } }
  })
  return bestFirst(hits).sort((a, b) => isDoubted(a) - isDoubted(b))
}

export function isDoubted({ status }: Pick<Examined, 'status'>): number {
  return Number(status.standing !== 'current')
}
