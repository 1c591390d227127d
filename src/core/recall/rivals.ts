import { keyBy, unique } from '../../model/collections.ts'
import type { DeliveryFilter, Examined } from './delivery-filter.ts'

/** More would crowd out the memory that was asked for. */
const MOST_RIVALS = 2

/** Of a memory's rivals so many are looked at, and a decision is followed through so many changes. */
const MOST_READ = 6
const LONGEST_CHAIN = 3

/** By id, the newer memories that may disagree with each of these, or with those in turn. Newest first. */
export async function rivalsOf(
  deliveryFilter: DeliveryFilter,
  memories: readonly Examined[],
): Promise<Map<string, Examined[]>> {
  const idsOf = ({ rivals }: Examined): string[] => rivals.slice(0, MOST_READ)
  const read = keyBy(memories, ({ memory }) => memory.id)
  for (let step = 0, last = memories; step < LONGEST_CHAIN && last.length > 0; step++) {
    last = await deliveryFilter.deliverable(
      unique(last.flatMap(idsOf)).filter((id) => !read.has(id)),
    )
    for (const one of last) read.set(one.memory.id, one)
  }
  const chainFrom = (older: Examined): Examined[] => {
    const chain = new Set([older])
    for (const one of chain)
      for (const newer of idsOf(one).flatMap((id) => read.get(id) ?? []))
        if (isOpenRival(newer, one)) chain.add(newer)
    // The nearest stays, since it is the one that is known to bear on the older memory.
    const [, nearest, ...others] = chain
    const newest = others.sort((a, b) => b.memory.seq - a.memory.seq).slice(0, MOST_RIVALS - 1)
    return nearest ? [nearest, ...newest].sort((a, b) => b.memory.seq - a.memory.seq) : []
  }
  return new Map(memories.map((one) => [one.memory.id, chainFrom(one)]))
}

/** A relation between the two says that both hold, and of two that were saved together neither is the newer. What came from outside gets into no bundle on another memory's back. */
function isOpenRival(newer: Examined, older: Examined): boolean {
  return (
    newer.memory.origin !== 'external' &&
    newer.memory.validFrom > older.memory.validFrom &&
    !newer.links.includes(older.memory.id) &&
    !older.links.includes(newer.memory.id)
  )
}
