import { keyBy } from '../../model/collections.ts'
import type { Filter } from '../../model/filter.ts'
import type { Outline } from '../../model/memory.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import { isOpen, type Mark } from '../../model/standing/marks.ts'
import { type Status, stands } from '../../model/standing/standing.ts'
import type { Moment } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { assess } from '../read/dossier.ts'
import type { Corpus } from './corpus.ts'
import type { Query } from './query.ts'
import { type Ranked, rank } from './rank.ts'
import { strides } from './strides.ts'

export interface Search {
  query: Query
  clearance: Clearance
  moment: Moment
  filter: Filter
  limit: number
}

/** A memory that may be delivered, as far as scope, time and filter go. */
interface Examined {
  memory: Outline
  status: Status
  /** What contests it, newest first. */
  challenges: Mark[]
  /** The ids of what it depends on. */
  needs: string[]
}

export interface Hit extends Examined {
  score: number
  /** The hit that depends on it, if it is there only for that. */
  broughtBy?: string
}

/** How many of its dependencies come along with a hit. */
const MOST_COMPANIONS = 3

/** The best memories that can be delivered. What cannot never shortens a page that could be full. */
export async function search(
  call: Call,
  tables: Tables,
  corpus: Corpus,
  request: Search,
): Promise<Hit[]> {
  const examine = examiner(call, tables, request)
  const hits = new Map<string, Hit>()
  for (const candidates of strides(rank(corpus, request.query), request.limit)) {
    for (const hit of await sift(tables, candidates, examine, request.moment)) {
      if (!hits.has(hit.memory.id)) hits.set(hit.memory.id, hit)
    }
    if (hits.size >= request.limit) break
  }
  const best = [...hits.values()].slice(0, request.limit)
  return (await withCompanions(best, examine)).slice(0, request.limit)
}

type Examine = (by: 'id' | 'seq', values: readonly (string | number)[]) => Promise<Examined[]>

function examiner(call: Call, tables: Tables, { clearance, moment, filter }: Search): Examine {
  return async (by, values) => {
    const memories = (await tables.memories.outlines(by, values, filter)).filter(
      (memory) => clearance.admits(memory) && memory.validFrom <= moment.validAt,
    )
    const assessment = await assess(call, tables, memories, moment)
    return memories.map((memory) => ({
      memory,
      status: assessment.statusOf(memory),
      challenges: assessment.challengesTo(memory),
      needs: assessment.dependenciesOf(memory),
    }))
  }
}

function isDeliverable({ memory, status: { standing } }: Examined): boolean {
  return stands(standing) || (standing === 'superseded' && memory.kind === 'turn')
}

/** The candidates that can be delivered. One that is a challenge stands for what it contests. */
async function sift(
  { marks }: Tables,
  candidates: readonly Ranked[],
  examine: Examine,
  { knownAt }: Moment,
): Promise<Hit[]> {
  const examined = await examine(
    'seq',
    candidates.map(({ seq }) => seq),
  )
  const challengers = examined.filter(({ status }) => status.reason?.cause === 'challenge')
  const made = await marks.find(
    'other',
    challengers.map(({ memory }) => memory.id),
  )
  const challenges = made.filter((mark) => isOpen(mark, knownAt))
  const contested = await examine(
    'id',
    challenges.map(({ memory }) => memory),
  )
  const bySeq = keyBy(examined, ({ memory }) => memory.seq)
  return candidates.flatMap(({ seq, score }) => {
    const found = bySeq.get(seq)
    if (!found) return []
    const targets = contested.filter((target) =>
      target.challenges.some(({ other }) => other === found.memory.id),
    )
    return [found, ...targets].filter(isDeliverable).map((hit) => ({ ...hit, score }))
  })
}

/** Puts what each hit depends on right after it, unless that has a better place of its own. */
async function withCompanions(hits: readonly Hit[], examine: Examine): Promise<Hit[]> {
  const needed = await examine(
    'id',
    hits.flatMap(({ needs }) => needs),
  )
  const companions = keyBy(needed.filter(isDeliverable), ({ memory }) => memory.id)
  const page = new Map<string, Hit>()
  for (const hit of hits) {
    const { id } = hit.memory
    if (!page.has(id)) page.set(id, hit)
    const brought = hit.needs
      .filter((need) => !page.has(need))
      .flatMap((n) => companions.get(n) ?? [])
    for (const companion of brought.slice(0, MOST_COMPANIONS))
      page.set(companion.memory.id, { ...companion, score: hit.score, broughtBy: id })
  }
  return [...page.values()]
}
