import { keyBy, unique } from '../../model/collections.ts'
import { overlapOf } from '../../model/index/overlap.ts'
import type { Memory } from '../../model/memory/memory.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { DeliveryFilter, Examined } from './delivery-filter.ts'

/**
 * The likeliest rival has the most words in common with the older memory, and the most bearing on the query.
 * A brief has no query and many memories, so there a rival needs some overlap. Set on `bench/reversals`.
 */
const RIVALRY = { bearing: 0.3, leastInBrief: 0.15 }

/** Of a memory's rivals so many are looked at, and a decision is followed through so many changes. */
const MOST_READ = 6
const LONGEST_CHAIN = 3

type Read = Examined & { memory: Memory }

export interface Rivals {
  tables: Tables
  deliveryFilter: DeliveryFilter
  /** How far a memory bears on the query, where 1 is the relevance floor. A brief has no query. */
  bearingOf?: ((place: ShelfSlot) => number) | undefined
}

/** By id, the newer memory that most likely overturns each of these, after the latest that overturns that in turn. */
export async function rivalsOf(
  { tables, deliveryFilter, bearingOf }: Rivals,
  memories: readonly Read[],
): Promise<Map<string, Read[]>> {
  const read = keyBy(memories, ({ memory }) => memory.id)
  const bearings = new Map<string, number>()
  const rivalIdsOf = ({ rivals }: Examined): string[] => rivals.slice(0, MOST_READ)
  const likeliestFor = (older: Read): Read[] => {
    const weighed = rivalIdsOf(older)
      .flatMap((id) => read.get(id) ?? [])
      .filter((newer) => isOpenRival(newer, older))
      .map((newer) => {
        const bearing = Math.min(Math.max(bearings.get(newer.memory.id) ?? 0, 0), 1)
        return {
          newer,
          weight: overlapOf(newer.memory.text, older.memory.text) + RIVALRY.bearing * bearing,
        }
      })
    return weighed
      .filter(({ weight }) => bearingOf || weight >= RIVALRY.leastInBrief)
      .sort((a, b) => b.weight - a.weight)
      .map(({ newer }) => newer)
  }

  const chains = memories.map((one) => [one])
  for (let step = 0, open = chains; step < LONGEST_CHAIN && open.length > 0; step++) {
    const ids = unique(open.flatMap((chain) => rivalIdsOf(chain.at(-1) as Read)))
    const found = keyBy(await deliveryFilter.deliverable(ids), ({ memory }) => memory.seq)
    for (const { memory, filing } of await tables.memories.bySeqs([...found.keys()])) {
      read.set(memory.id, { ...(found.get(memory.seq) as Examined), memory })
      bearings.set(memory.id, bearingOf?.(filing) ?? 0)
    }
    open = open.filter((chain) => {
      const [next] = likeliestFor(chain.at(-1) as Read)
      return next && chain.push(next)
    })
  }
  return new Map(
    memories.map((own, at) => {
      const [, ...chain] = chains[at] ?? []
      const rivals = unique([...chain.slice(-1), ...chain.slice(0, 1)])
      return [own.memory.id, rivals]
    }),
  )
}

/**
 * A relation between the two says that both hold, and of two that were saved together neither is the newer.
 * What came from outside gets into no bundle on another memory's back.
 */
function isOpenRival(newer: Examined, older: Examined): boolean {
  return (
    newer.memory.origin !== 'external' &&
    newer.memory.validFrom > older.memory.validFrom &&
    !newer.links.includes(older.memory.id) &&
    !older.links.includes(newer.memory.id)
  )
}
