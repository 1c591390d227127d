import * as z from 'zod'
import { idsOf } from '../../model/collections.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import { context } from '../../model/facts/condition.ts'
import type { Fact } from '../../model/facts/fact.ts'
import { type Caller, expectOverseer, narrow } from '../../model/identity.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { filter } from '../../model/memory/filter.ts'
import type { Reach } from '../../model/scope.ts'
import type { Told } from '../../model/statements/told.ts'
import { UserProfile } from '../../model/statements/told.ts'
import type { Instant, Moment } from '../../model/time.ts'
import { momentFields, time } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import { countUpTo, filled, identifier, listOf, prose, validate } from '../../model/validation.ts'
import { keepingOffsetOf, utcOffset } from '../../model/zone.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Queries } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import type { RerankerInput } from './aids.ts'
import { Aids } from './aids.ts'
import { type Bundle, bundle, known, shownIn } from './bundle.ts'
import { type Composed, compose } from './compose.ts'
import { guessIndex, loadCorpora } from './corpora.ts'
import { ownIn, takingTurns } from './crowding.ts'
import { DeliveryFilter } from './delivery-filter.ts'
import { matchingFacts } from './facts.ts'
import { type Candidate, candidatesOf, pageOf } from './items.ts'
import { layoutOf } from './layout.ts'
import { factLinesOf, type ReadContext, statementsOf, toldByFacts } from './profile-lines.ts'
import type { Query } from './query.ts'
import { readQuery } from './query.ts'
import { Ranking } from './ranking.ts'
import { search } from './search.ts'

export const input = z.strictObject({
  /** Up to 16 KB, or 256 KB if it is `unasked`. */
  query: filled(prose(LIMITS.textBytes)),
  /** Default 10, at most 200. */
  limit: countUpTo(LIMITS.recallItems).default(10),
  /** The token budget for `Bundle.text`. Default 2,000, at most 200,000. */
  tokens: countUpTo(LIMITS.recallTokens).default(2000),
  ...momentFields,
  /** What "last week" in the query counts from. Default: now. */
  askedAt: time.optional(),
  /** Minutes east of UTC, for dates in the query. Default: the offset in `askedAt`, or else the handle's time zone. */
  utcOffset: utcOffset.optional(),
  /** Decides conditional claims. */
  context: context.default({}),
  ...filter.shape,
  /** Owners: also search private memories. */
  includePrivate: z.boolean().default(false),
  /** Owners: also search every memory within the scope, such as those of all projects. */
  within: z.boolean().default(false),
  /** Owners: search what each of these projects sees. */
  projects: listOf(identifier, LIMITS.tags)
    .refine(({ length }) => length > 0, 'must name a project')
    .optional(),
  /** Give each item its `signals`: what its score is made of. */
  explain: z.boolean().default(false),
  known,
  /** The texts of the conversation so far. Turns with the same text are left out, to make room for other results. */
  inPrompt: listOf(prose(LIMITS.textBytes), LIMITS.pageItems).default([]),
  /** Set if the query is a prompt, not a request for memories. Only those above the relevance floor are returned. */
  unasked: z.boolean().default(false),
  /** The host's own name for this recall, such as a ticket number. `audit.bundles` finds the recall by it. */
  label: label.optional(),
})
const asked = z.object({ query: prose(LIMITS.queryBytes) })
export type RecallOptions = Omit<z.input<typeof input>, 'query'>

interface Findings {
  terms: string[]
  facts: Fact[]
  candidates: Candidate[]
  passages: Map<string, RerankerInput>
  told: Told[]
  moment: Moment
}

type Request = z.output<typeof input>

/** Reads what is known of the user, in the snapshot of a search. */
export type ProfileReader = (
  read: ReadContext,
  shelves: number[],
  found: Pick<Findings, 'facts' | 'candidates'>,
) => Promise<Told[]>

export const recall = operation({
  name: 'recall',
  summary: 'Find the memories that match a query',
  args: ['query', '...'],
  permission: 'read',
  input: keepingOffsetOf('askedAt', input),
  output: bundle,
  async run(request, call) {
    if (!request.unasked) validate(asked, request)
    const found = await lookFor(call, request, toldOfFindings)
    const fitted = compose(found, new UserProfile(found.told), [], request.tokens)
    return deliver(call, request, found, fitted)
  },
})

/** The results for one query, in their final order. */
export async function lookFor(call: Call, request: Request, readProfile?: ProfileReader) {
  const aids = new Aids(call, request.query)
  const [found] = await together([find(call, request, aids, readProfile), aids.readTaste()])

  // The snapshot has ended, so a slow model delays no other call.
  const candidates = await aids.rerank(found.candidates, found.passages)
  const isNews = (id: string): boolean => !request.known.includes(id)
  return {
    ...found,
    candidates,
    items: pageOf(takingTurns(aids.personalise(candidates), call.caller.scope), request).filter(
      ({ id }) => isNews(id),
    ),
    facts: found.facts.filter(({ evidence }) => evidence.length === 0 || evidence.some(isNews)),
    spansProjects: (request.projects?.length ?? 0) > 1,
    favoursFirst: request.unasked,
    degraded: aids.degraded,
  }
}

/** Records the bundle in the audit event, with enough detail to rebuild it, and returns it. */
export function deliver(
  call: Call,
  { label }: Pick<Request, 'label'>,
  {
    candidates,
    moment,
    degraded,
  }: Pick<Findings, 'candidates' | 'moment'> & Pick<Bundle, 'degraded'>,
  { isTerse, ...fitted }: Composed,
): Bundle {
  const wholeOf = (id: string): string | undefined =>
    candidates.find(({ item }) => item.id === id)?.item.text
  call.record({
    memories: shownIn(fitted),
    relevance: relevanceOf(fitted.items, candidates),
    label: label && call.keys.label(call.caller.tenant, label),
    layout: layoutOf(call, fitted, { moment, wholeOf, isTerse }),
  })
  return { id: call.id, ...fitted, degraded }
}

/** A statement can change only a fact or a user's turn, so recalls that find neither read no statements. */
const toldOfFindings: ProfileReader = async (read, shelves, { facts, candidates }) => {
  const subject = defaultSubject(read.call.caller.scope)
  const own = facts.filter((fact) => fact.subject === subject)
  if (own.length === 0 && !candidates.some(({ item }) => item.speaker === 'user')) return []
  const statements = await statementsOf(read, shelves, subject)
  if (statements.length === 0 && own.every(({ dissent }) => dissent.length === 0)) return []
  const lines = await factLinesOf(
    read,
    subject,
    own.map(({ key }) => key),
  )
  return [...statements, ...(await toldByFacts(read, lines))]
}

/** Does all of a recall's reads in one snapshot: the index in the first flight, and the best memories in the second. */
export async function find(
  call: Call,
  request: Request,
  aids: Aids,
  readProfile?: ProfileReader,
): Promise<Findings> {
  const reach = reachFor(call.caller, request)
  const meaning = await aids.embedQuery(reach, request)
  const { limit, context, inPrompt } = request
  const zone = request.utcOffset ?? call.caller.zone
  const queryAt = (clock: Instant): Promise<Query> =>
    readQuery(request.query, request.askedAt ?? clock, { unasked: request.unasked, zone })
  const needs = async (queries: Queries, clock: Instant) => {
    const query = await queryAt(clock)
    return {
      clock,
      query,
      index: await guessIndex(queries, { reach, query, times: request, clock }),
    }
  }
  return call.readAt(
    request,
    async (tables, moment, first) => {
      const { clock } = call.present
      const query = clock === first.clock ? first.query : await queryAt(clock)
      const clearance = call.access.clearance({ reach })
      const wanted = { query, clearance, moment, filter: request, limit, context, inPrompt, zone }

      const corpora = await loadCorpora(tables, wanted, first.index)
      const nearness = await aids.nearness(tables, corpora, query, meaning)
      const deliveryFilter = new DeliveryFilter(call, tables, wanted)
      const claimants = corpora.claimants && new Ranking(corpora.claimants, query, nearness)
      const ranking = new Ranking(corpora.memories, query, nearness)
      const bearingOf = (place: ShelfSlot): number =>
        ranking.relevance.of(corpora.memories.numberOf(place))
      const [hits, facts] = await together([
        search(
          tables,
          deliveryFilter,
          ranking,
          wanted,
          ownIn(corpora.memories, corpora.shelves, reach.scope),
        ),
        claimants ? matchingFacts(call, tables, claimants, wanted) : [],
      ])
      const [candidates, passages] = await together([
        candidatesOf(call, tables, deliveryFilter, { hits, bounds: wanted, bearingOf }),
        aids.passages(tables, corpora.memories, hits, query),
      ])
      const shelves = idsOf(corpora.shelves)
      const told =
        (await readProfile?.({ call, tables, bounds: wanted }, shelves, { facts, candidates })) ??
        []
      return { terms: query.terms, facts, candidates, passages, told, moment }
    },
    needs,
  )
}

/** Each item's score before personalisation, as a percentage of the best. Feedback is weighted by it. */
function relevanceOf(
  items: Bundle['items'],
  candidates: readonly Candidate[],
): number[] | undefined {
  const scores = new Map(candidates.map(({ item, score }) => [item.id, score]))
  const best = Math.max(...scores.values())
  const percents = items.map(
    ({ id, broughtBy }) => (100 * (scores.get(broughtBy ?? id) ?? 0)) / best,
  )
  return items.length > 0 ? percents.map(Math.ceil) : undefined
}

function reachFor(caller: Caller, { includePrivate, within, projects }: Request): Reach {
  const [option] =
    Object.entries({ within, projects, includePrivate }).find(([, isSet]) => isSet) ?? []
  if (option) expectOverseer(caller, option)
  for (const project of projects ?? []) narrow(caller, { project }, 'projects')
  return { scope: caller.scope, within, private: includePrivate, projects }
}
