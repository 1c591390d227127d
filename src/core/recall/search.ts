import { chunks } from '../../model/collections.ts'
import type { Filter } from '../../model/memory/filter.ts'
import { isHandoff } from '../../model/memory/handoff.ts'
import type { Memory } from '../../model/memory/memory.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Standing } from '../../model/standing/standing.ts'
import type { Moment } from '../../model/time.ts'
import type { Zone } from '../../model/zone.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { growingBatches } from './batches.ts'
import { isSharedDocument } from './crowding.ts'
import type { DeliveryFilter, Examined } from './delivery-filter.ts'
import type { Query } from './query.ts'
import type { Ranking } from './ranking.ts'
import { Repeats } from './repeats.ts'
import { bestFirst, type Scored, withFactor } from './signals.ts'
import { WEIGHTS } from './weights.ts'

/** What decides whether a memory may be delivered. */
export interface Bounds {
  clearance: Clearance
  moment: Moment
  filter: Filter
  /** The time zone for dates. Default: the caller's. */
  zone?: Zone
}

export interface Search extends Bounds {
  query: Query
  limit: number
  inPrompt?: readonly string[]
}

export interface Hit extends Examined, Scored {
  memory: Memory
  /** The memory's number in the corpus. */
  place: number
  /** The relevance floor is 1. */
  relevance: number
}

/** More hits than were asked for are kept, since later signals may still reorder them. */
const SPARE_HITS = 10

/** The most near-duplicates to skip while looking for distinct results. */
const MOST_REPEATS = 200

/**
 * The best deliverable memories. The search continues past undeliverable ones, so they never shorten the page. With
 * `isOwn`, if the results include shared documents, the reader's best own memories are appended.
 */
export async function search(
  tables: Tables,
  deliveryFilter: DeliveryFilter,
  ranking: Ranking,
  wanted: Search,
  isOwn?: (place: number) => boolean,
): Promise<Hit[]> {
  const best = await bestOf(tables, deliveryFilter, { ranking }, wanted)
  const { scope } = wanted.clearance.reach
  if (!isOwn || !best.some(({ memory }) => isSharedDocument(memory, scope))) return best
  const limit = Math.floor(wanted.limit / 2)
  const own = await bestOf(tables, deliveryFilter, { ranking, only: isOwn }, { ...wanted, limit })
  const isNew = ({ place }: Hit): boolean => !best.some((hit) => hit.place === place)
  return [...best, ...own.slice(0, limit).filter(isNew)]
}

interface Among {
  ranking: Ranking
  only?: (place: number) => boolean
}

async function bestOf(
  tables: Tables,
  deliveryFilter: DeliveryFilter,
  among: Among,
  { query, limit, inPrompt = [] }: Search,
): Promise<Hit[]> {
  const wanted = limit + SPARE_HITS
  const repeats = new Repeats(query.terms)
  const said = new Set(inPrompt.map((text) => text.trim()))
  const hits = new Map<string, Hit>()
  let [fresh, repeated] = [0, 0]
  for await (const hit of deliverable(tables, deliveryFilter, among, wanted)) {
    const { id, kind, text } = hit.memory
    if (hits.has(id) || (kind === 'turn' && said.has(text.trim()))) continue
    // A handoff is for the start of a conversation on its own branch.
    if (query.isUnasked && isHandoff(hit.memory)) continue
    // Only current memories are deduplicated: a contested or stale memory and its counterpart both matter.
    const repeat = hit.status.standing === 'current' ? repeats.check(hit.memory) : undefined
    if (repeat !== 'same') hits.set(id, repeat ? withFactor(hit, 'repeat', WEIGHTS.repeat) : hit)
    if (repeat) repeated++
    else fresh++
    if (hits.size >= wanted && (fresh >= limit || repeated >= MOST_REPEATS)) break
  }
  const ranked = bestFirst(withRelations([...hits.values()])).slice(0, wanted)
  return query.isUnasked ? among.ranking.relevance.nearBest(ranked) : ranked
}

async function* deliverable(
  { memories }: Tables,
  deliveryFilter: DeliveryFilter,
  { ranking, only }: Among,
  atATime: number,
): AsyncGenerator<Hit> {
  const worth: Partial<Record<Standing, number>> = WEIGHTS.standing
  for (const candidates of growingBatches(ranking.bestFirst(only), atATime)) {
    // Most of the first batch is delivered, so load its texts at once. A later batch may yield few.
    const sifted = await deliveryFilter.sift(candidates, { withText: candidates.length <= atATime })
    for (const some of chunks(sifted, atATime)) {
      const unread = some.flatMap(({ memory }) => ('text' in memory ? [] : memory.seq))
      const whole = new Map(
        (await memories.bySeqs(unread)).map(({ memory }) => [memory.seq, memory]),
      )
      for (const { ranked, ...examined } of some) {
        const { place, score } = ranked
        const memory = whole.get(examined.memory.seq) ?? (examined.memory as Memory)
        const [signals, relevance] = [ranking.signalsOf(place), ranking.relevance.of(place)]
        const hit = { ...examined, memory, place, score, signals, relevance }
        yield withFactor(hit, 'standing', worth[hit.status.standing] ?? 1)
      }
    }
  }
}

/** Boosts hits that are related to each other, since both are then more likely to be relevant. */
function withRelations(hits: readonly Hit[]): Hit[] {
  const found = new Set(hits.map(({ memory }) => memory.id))
  const related = new Set(
    hits.flatMap(({ memory, links }) =>
      links.filter((other) => found.has(other)).flatMap((other) => [memory.id, other]),
    ),
  )
  return hits.map((hit) =>
    withFactor(hit, 'relations', related.has(hit.memory.id) ? WEIGHTS.related : 1),
  )
}
