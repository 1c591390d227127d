import { idsOf, keyBy, unique } from '../../model/collections.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { toItem } from '../../model/standing/item.ts'
import type { Status } from '../../model/standing/standing.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../lookup/lookup.ts'
import { disclose } from '../lookup/present.ts'
import { relativesOf } from '../lookup/relatives.ts'
import type { RecalledItem } from './bundle.ts'
import type { DeliveryFilter, Examined } from './delivery-filter.ts'
import type { Rivals } from './rivals.ts'
import { rivalsOf } from './rivals.ts'
import type { Bounds, Hit } from './search.ts'
import type { Scored } from './signals.ts'

/** The challenges beside a memory are few and short, so that they cannot crowd it out. */
const MOST_CHALLENGES = 2
const CHALLENGE_TOKENS = 80

/** How many of a hit's dependencies are delivered with it. */
const MOST_COMPANIONS = 3

type Unscored = Omit<RecalledItem, 'score'>

/** A hit with everything needed to deliver it, so that it can be reordered after the snapshot ends. */
export interface Candidate extends Scored {
  item: Unscored
  /** The relevance floor is 1. Undefined in a brief. */
  relevance: number | undefined
  /** What it depends on. */
  companions: Unscored[]
  /** The newer memories that may disagree with it, newest first. */
  rivals: Unscored[]
}

export async function candidatesOf(
  call: Call,
  tables: Tables,
  deliveryFilter: DeliveryFilter,
  {
    hits,
    bounds,
    bearingOf,
  }: Pick<Rivals, 'bearingOf'> & {
    hits: readonly (Omit<Hit, 'place' | 'relevance'> & { relevance?: number })[]
    bounds: Bounds
  },
): Promise<Candidate[]> {
  const [dependencies, rivals] = await together([
    deliveryFilter.deliverable(unique(hits.flatMap(({ needs }) => needs))),
    rivalsOf({ tables, deliveryFilter, bearingOf }, hits),
  ])
  const stored = await tables.memories.bySeqs(dependencies.map(({ memory }) => memory.seq))
  const companions = dependencies.map((one, at) => ({
    ...one,
    memory: stored[at]?.memory as Memory,
  }))
  const all = await itemsOf(
    call,
    tables,
    [...hits, ...companions, ...[...rivals.values()].flat()],
    bounds,
  )
  const items = keyBy(all.slice(hits.length), ({ id }) => id)
  return hits.map(({ memory, score, signals, needs, relevance }, at) => {
    const newer = (rivals.get(memory.id) ?? []).flatMap((one) => items.get(one.memory.id) ?? [])
    return {
      score,
      signals,
      relevance,
      item: {
        ...(all[at] as Unscored),
        ...(relevance !== undefined && { relevant: relevance >= 1 }),
        ...(newer.length > 0 && { mayDisagreeWith: idsOf(newer) }),
      },
      companions: needs.flatMap((id) => items.get(id) ?? []),
      rivals: newer,
    }
  })
}

/** Puts each candidate's rivals right before it and its dependencies right after, unless they already rank higher. */
export function pageOf(
  candidates: readonly Candidate[],
  { limit, explain }: { limit: number; explain: boolean },
): RecalledItem[] {
  const page = new Map<string, RecalledItem>()
  const own = keyBy(candidates, ({ item }) => item.id)
  for (const { item, score, signals, companions, rivals } of candidates.slice(0, limit)) {
    const scored = { score, ...(explain && { signals }) }
    for (const rival of rivals.filter(({ id }) => !page.has(id)))
      page.set(rival.id, {
        ...rival,
        relevant: item.relevant,
        ...own.get(rival.id)?.item,
        ...scored,
      })
    if (!page.has(item.id)) page.set(item.id, { ...item, ...scored })
    for (const companion of companions.filter(({ id }) => !page.has(id)).slice(0, MOST_COMPANIONS))
      page.set(companion.id, {
        ...companion,
        ...scored,
        relevant: item.relevant,
        broughtBy: item.id,
      })
  }
  return [...page.values()].slice(0, limit)
}

/** Each contested memory comes with its challenges. */
export async function itemsOf(
  call: Call,
  tables: Tables,
  found: readonly (Examined & { memory: Memory })[],
  { clearance, moment, zone = call.caller.zone }: Bounds,
): Promise<Unscored[]> {
  const statuses = await disclose(
    call,
    tables,
    found.map(({ status }) => status),
  )
  const challengersOf = ({ challenges }: Examined): string[] =>
    challenges.flatMap(({ other }) => other ?? [])
  const seen = await outlinesInReach(tables, clearance, found.flatMap(challengersOf))
  const beside = found.map((one) =>
    challengersOf(one)
      .flatMap((id) => seen.get(id) ?? [])
      .slice(0, MOST_CHALLENGES),
  )
  const shown = await relativesOf(call, tables, beside.flat(), { moment, tokens: CHALLENGE_TOKENS })
  const byId = keyBy(shown, ({ id }) => id)

  return found.map(({ memory }, at) => {
    const challenges = (beside[at] ?? []).flatMap(({ id }) => byId.get(id) ?? [])
    return {
      ...toItem(memory, { tenant: call.caller.tenant, zone }, statuses[at] as Status, moment),
      excerpted: false,
      ...(challenges.length > 0 && { challenges }),
    }
  })
}
