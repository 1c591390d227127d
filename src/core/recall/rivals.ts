import { keyBy, unique } from '../../model/collections.ts'
import { overlapOf } from '../../model/index/overlap.ts'
import type { Memory } from '../../model/memory/memory.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { DeliveryFilter, Examined } from './delivery-filter.ts'

/**
 * A rival's score is its word overlap with the older memory, plus `bearing` times its relevance to the query. A brief
 * has no query and many memories, so there a rival needs a minimum overlap. Tuned on `bench/reversals`.
 */
const RIVALRY = { bearing: 0.3, leastInBrief: 0.15 }

/** How many of a memory's rivals are read, and through how many successive changes a decision is followed. */
const MOST_READ = 6
const LONGEST_CHAIN = 3

type Read = Examined & { memory: Memory }

export interface Rivals {
  tables: Tables
  deliveryFilter: DeliveryFilter
  /** A memory's relevance to the query, where 1 is the floor. Undefined in a brief, which has no query. */
  bearingOf?: ((place: ShelfSlot) => number) | undefined
}

/** By id, the newer memories that may overturn each memory: the last in its chain of likeliest rivals, then the first. */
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
 * Two memories are not rivals if a relation links them, or if they start at the same time. An external memory is never
 * a rival, since that would bring it into a bundle through another memory's match.
 */
function isOpenRival(newer: Examined, older: Examined): boolean {
  return (
    newer.memory.origin !== 'external' &&
    newer.memory.validFrom > older.memory.validFrom &&
    !newer.links.includes(older.memory.id) &&
    !older.links.includes(newer.memory.id)
  )
}
