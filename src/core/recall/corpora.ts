import { groupBy } from '../../model/collections.ts'
import { markersWithin, speakerMarker } from '../../model/index/markers.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import { derivedFromDenied } from '../read/admitted.ts'
import { shelvesOf } from '../read/lookup.ts'
import { Corpus } from './corpus.ts'
import type { Search } from './search.ts'

/** What one recall ranks: the memories that may be delivered, and those that make claims. */
export interface Corpora {
  shelves: readonly Shelf[]
  memories: Corpus
  /** A claim has dates of its own, so these are not narrowed by valid time. */
  claimants: Corpus | undefined
}

/** Reads the index of the shelves in reach, for the words and periods of the query. */
export async function loadCorpora(
  tables: Tables,
  { query, clearance, moment }: Search,
): Promise<Corpora> {
  const { state, memories, marks, postings } = tables
  const shelves = await shelvesOf(tables, clearance)
  const ids = shelves.map(({ id }) => id)
  const isPast = moment.knownAt < state.lastCommitAt
  const lastSeq = isPast ? await memories.lastKnown(ids, moment.knownAt) : state.lastMemory
  const invalid = await memories.invalidAt(ids, moment.validAt, state)
  const marked = [
    ...(await marks.hiddenAt(ids, moment)),
    ...(await denied(tables, shelves, clearance)),
  ]

  const terms = query.terms
    .flatMap((term) => [term, speakerMarker(term)])
    .concat(query.periods.flatMap(markersWithin))
  const lists = groupBy(
    terms.length > 0 ? await postings.find(shelves, terms) : [],
    ({ term }) => term,
  )

  const decks = await tables.decks.whole(ids)
  const all = new Corpus(decks, lists, { lastSeq, hidden: invalid.concat(marked) })
  const sight = { lastSeq, hidden: marked, onlyClaimants: true }
  const claimants = all.hasClaims ? new Corpus(decks, lists, sight) : undefined
  return { shelves, memories: all, claimants }
}

/** The places of the memories on these shelves that a rule keeps from the caller. */
async function denied(
  tables: Tables,
  shelves: readonly Shelf[],
  clearance: Clearance,
): Promise<ShelfSlot[]> {
  if (clearance.isPlain) return []
  const { memories, selections } = tables
  const searched = new Set(shelves.map(({ id }) => id))
  const restricted = await memories.filings('id', clearance.restrictedOn(searched))
  let places: ShelfSlot[] = restricted.filter(({ shelf }) => searched.has(shelf))
  for (const alike of groupBy(shelves, (one) => JSON.stringify(clearance.sieveFor(one))).values()) {
    const sieve = clearance.sieveFor(alike[0])
    if (!sieve || (!sieve.only && sieve.without.length === 0)) continue
    const ids = alike.map(({ id }) => id)
    places = places.concat(await selections.caughtBy(ids, sieve))
  }
  const derived = await derivedFromDenied(tables, clearance, [...searched])
  return places.concat(derived.filter(({ shelf }) => searched.has(shelf)))
}
