import { groupBy, idsOf, unique } from '../../model/collections.ts'
import { markersWithin, speakerMarker } from '../../model/index/markers.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Reach } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { Setback } from '../../model/timekeeping.ts'
import { together } from '../../model/together.ts'
import type { ShelfDocValues } from '../../storage/memory/doc-value-pages.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import { isPresent, type Slots } from '../../storage/memory/old-versions.ts'
import type { PostingList } from '../../storage/memory/postings.ts'
import type { ShelfChoice } from '../../storage/memory/shelf-choice.ts'
import { shelvesSeenFrom, theseShelves } from '../../storage/memory/shelf-choice.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import { derivedFromDenied } from '../lookup/admitted.ts'
import { areAsSeen, shelvesNear, shelvesOf } from '../lookup/lookup.ts'
import type { Times } from '../runtime/tenant-clock.ts'
import { Corpus } from './corpus.ts'
import type { Query } from './query.ts'
import type { Search } from './search.ts'

/** What one recall ranks: the memories that may be delivered, and the memories that have claims. */
export interface Corpora {
  shelves: readonly Shelf[]
  memories: Corpus
  /** A claim has its own dates, so this corpus is not filtered by valid time. */
  claimants: Corpus | undefined
}

/** The index, prefetched before the rules and the time are known. It assumes the scope's shelves, at present. */
export interface IndexGuess {
  near: Shelf[]
  /** Undefined if other shelves will certainly be needed. */
  guess: { clock: Instant; query: Query; words: Words; hidden: Hidden | undefined } | undefined
}

interface Words {
  lists: PostingList[]
  byShelf: ShelfDocValues[]
}

/** The slots of memories outside their valid time, the slots hidden by a mark, and the result of `currentClaimants`. */
type Hidden = [invalid: ShelfSlot[], marked: ShelfSlot[], current: Slots[]]

/** Takes one flight. */
export async function guessIndex(
  queries: Queries,
  { reach, query, times, clock }: { reach: Reach; query: Query; times: Times; clock: Instant },
): Promise<IndexGuess> {
  const choice = shelvesSeenFrom(reach)
  const isPlain = !reach.within && !reach.projects
  const isNow = (times.validAt ?? times.knownAt) === undefined
  const now = { validAt: clock, knownAt: Number.MAX_SAFE_INTEGER, isPast: false }
  const [near, words, hidden] = await together([
    shelvesNear(queries, reach),
    isPlain ? readWords(queries, choice, query) : undefined,
    isPlain && isNow ? readHidden(queries, choice, now, []) : undefined,
  ])
  return { near, guess: words && { clock, query, words, hidden } }
}

/** Loads the index of the shelves in reach, for the query's words and periods. Rereads what was prefetched wrongly. */
export async function loadCorpora(
  tables: Tables,
  { query, clearance, moment }: Search,
  first?: IndexGuess,
): Promise<Corpora> {
  const { lastCommitAt, lastMemory, timekeeping } = tables.state
  const { validAt, knownAt } = moment
  const shelves = await shelvesOf(tables, clearance, first?.near)
  const choice = theseShelves(shelves)
  const kept = first && areAsSeen(shelves, first.near, clearance.reach) ? first.guess : undefined
  const isAsGuessed =
    kept?.clock === validAt && validAt >= lastCommitAt && timekeeping.setbacks.length === 0
  const when = { validAt, knownAt, isPast: validAt < lastCommitAt }
  const [{ lists: found, byShelf }, [invalid, hidden, current], ruledOut, lastSeq] = await together(
    [
      kept?.query === query ? kept.words : readWords(tables, choice, query),
      (isAsGuessed && kept.hidden) || readHidden(tables, choice, when, timekeeping.setbacks),
      denied(tables, shelves, clearance),
      knownAt < lastCommitAt ? tables.memories.lastKnown(idsOf(shelves), knownAt) : lastMemory,
    ],
  )

  const lists = groupBy(found, ({ term }) => term)
  const marked = hidden.concat(ruledOut)
  const known = { lastSeq, current: isPresent(tables.state, moment) ? current : [] }
  const all = new Corpus(byShelf, lists, { ...known, hidden: invalid.concat(marked) })
  const sight = { ...known, hidden: marked, onlyClaimants: true }
  const claimants = all.hasClaims ? new Corpus(byShelf, lists, sight) : undefined
  return { shelves, memories: all, claimants }
}

async function readWords(
  { postings, docValues }: Queries,
  choice: ShelfChoice,
  query: Query,
): Promise<Words> {
  const terms = unique([
    ...query.words.flatMap(({ term, forms }) => [
      term,
      speakerMarker(term),
      ...(forms ? [forms.stem, ...forms.pieces, ...forms.core] : []),
    ]),
    ...query.periods.flatMap(markersWithin),
  ])
  const [lists, byShelf] = await together([postings.find(choice, terms), docValues.whole(choice)])
  return { lists, byShelf }
}

function readHidden(
  { memories, marks, oldVersions }: Queries,
  choice: ShelfChoice,
  when: { validAt: Instant; knownAt: Instant; isPast: boolean },
  setbacks: readonly Setback[],
): Promise<Hidden> {
  return together([
    memories.invalidAt(choice, when, setbacks),
    marks.hiddenAt(choice, when),
    when.isPast ? [] : oldVersions.currentClaimants(choice),
  ])
}

/** The slots of the memories on these shelves that a rule hides from the caller. */
async function denied(
  tables: Tables,
  shelves: readonly Shelf[],
  clearance: Clearance,
): Promise<ShelfSlot[]> {
  if (clearance.isPlain) return []
  const { memories, selections } = tables
  const searched = new Set(idsOf(shelves))
  const restricted = await memories.filings('id', clearance.restrictedOn(searched))
  let places: ShelfSlot[] = restricted.filter(({ shelf }) => searched.has(shelf))
  for (const alike of groupBy(shelves, (one) =>
    JSON.stringify(clearance.filterFor(one)),
  ).values()) {
    const shelfFilter = clearance.filterFor(alike[0])
    if (!shelfFilter || (!shelfFilter.only && shelfFilter.without.length === 0)) continue
    const ids = idsOf(alike)
    places = places.concat(await selections.caughtBy(ids, shelfFilter))
  }
  const derived = await derivedFromDenied(tables, clearance, [...searched])
  return places.concat(derived.filter(({ shelf }) => searched.has(shelf)))
}
