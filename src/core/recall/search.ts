import type { Filter } from '../../model/filter.ts'
import { speakerTerm } from '../../model/index/entry.ts'
import type { Reach } from '../../model/scope.ts'
import type { Moment } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { Corpus } from './corpus.ts'
import type { Query } from './query.ts'
import { type Ranked, rank } from './rank.ts'

export interface Search {
  query: Query
  reach: Reach
  moment: Moment
  filter: Filter
  limit: number
}

/** The most candidates that are checked against the filter in one query. */
const LONGEST_STRIDE = 4096

/** The best memories in reach that pass the filter. A filter never shortens a page that it could fill. */
export async function search(tables: Tables, request: Search): Promise<Ranked[]> {
  const { query, filter, limit } = request
  const corpus = await loadCorpus(tables, request)
  if (!corpus) return []
  const ranking = rank(corpus, query)
  const found: Ranked[] = []
  for (let stride = limit; found.length < limit; stride = Math.min(stride * 4, LONGEST_STRIDE)) {
    const candidates = take(ranking, stride)
    if (candidates.length === 0) break
    const seqs = candidates.map(({ seq }) => seq)
    const passed = await tables.memories.passing(seqs, filter)
    found.push(...candidates.filter(({ seq }) => passed.has(seq)))
  }
  return found.slice(0, limit)
}

async function loadCorpus(
  tables: Tables,
  { query, reach, moment }: Search,
): Promise<Corpus | undefined> {
  const { state, memories, postings, decks } = tables
  const shelves = await tables.shelves.inReach(reach)
  const lists = await postings.find(shelves, [...query.terms, ...query.terms.map(speakerTerm)])
  if (lists.length === 0) return undefined
  const ids = shelves.map(({ id }) => id)
  const isPast = moment.knownAt < state.lastCommitAt
  const lastSeq = isPast ? await memories.lastKnown(ids, moment.knownAt) : state.lastMemory
  const hidden = await memories.invalidAt(ids, moment.validAt, state.lastCommitAt)
  return new Corpus(await decks.of(ids), lists, { lastSeq, hidden })
}

function take<T>(source: Iterator<T, void>, count: number): T[] {
  const taken: T[] = []
  while (taken.length < count) {
    const next = source.next()
    if (next.done) break
    taken.push(next.value)
  }
  return taken
}
