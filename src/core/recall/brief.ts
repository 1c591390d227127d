import * as z from 'zod'
import { anchors } from '../../model/anchors/anchor.ts'
import { groupBy, idsOf, unique } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import { filter } from '../../model/memory/filter.ts'
import { HANDOFFS, handoffRef, isHandoff } from '../../model/memory/handoff.ts'
import type { Kind } from '../../model/memory/memory.ts'
import { together } from '../../model/together.ts'
import { countUpTo, identifier } from '../../model/validation.ts'
import { isPresent } from '../../storage/memory/old-versions.ts'
import type { Aged } from '../../storage/memory/selections.ts'
import { shelvesSeenFrom, theseShelves } from '../../storage/memory/shelf-choice.ts'
import type { Queries } from '../../storage/memory/tables.ts'
import { anchoredTo } from '../anchors/anchored.ts'
import { operation } from '../gate/operation.ts'
import { areAsSeen, shelvesNear, shelvesOf } from '../lookup/lookup.ts'
import { casesOf, subjectOf } from '../review/cases.ts'
import { bundle, fit, known, shownIn } from './bundle.ts'
import { DeliveryFilter } from './delivery-filter.ts'
import { candidatesOf, pageOf } from './items.ts'
import type { BriefRead, Unplaced } from './warmest.ts'
import { isDoubted, warmestOf } from './warmest.ts'

/** What someone who starts a task should know. */
const BRIEFED: readonly Kind[] = [
  'goal',
  'progress',
  'constraint',
  'gotcha',
  'decision',
  'architecture',
  'preference',
  'workflow',
]

/** A memory of this importance is in the brief, whatever its kind. */
const VITAL = 5

/** The most memories shown for a file that only mention it, such as its commits. */
const MOST_MENTIONS = 3

/** How many of a branch's latest handoffs are checked, and the most open review questions that are counted. */
const MOST_HANDOFFS = 5
const MOST_COUNTED = 100

const WANTED = { kinds: BRIEFED, orImportance: VITAL, exceptRef: HANDOFFS } as const
const WANTED_NOW = { ...WANTED, withoutOldVersions: true }

const input = z.strictObject({
  /** Return the memories anchored to these files, instead of the project's brief. */
  files: anchors.optional(),
  /** Default 20, at most 200. */
  limit: countUpTo(LIMITS.recallItems).default(20),
  /** The token budget for `text`. Default 2,000, at most 200,000. */
  tokens: countUpTo(LIMITS.recallTokens).default(2000),
  known,
  exceptRefs: filter.shape.exceptRefs,
  /** The branch whose handoff comes first. Default: the branch of the handle's checkout. */
  branch: identifier.optional(),
})
export type BriefOptions = z.input<typeof input>

const output = bundle.extend({
  /** The ids of the memories that were left out as `known`, and are now stale. */
  stale: z.array(z.string()),
  /** How many memories wait for review, up to 100. With `files`, it is 0. */
  waiting: z.int(),
})
export type Brief = z.output<typeof output>

export const brief = operation({
  name: 'brief',
  summary: 'Find what to know before a task',
  permission: 'read',
  input,
  output,
  run: (request, call) => {
    const { files, limit, tokens, known, exceptRefs } = request
    const reach = { scope: call.caller.scope, within: false, private: false }
    const needs = (queries: Queries) =>
      together([
        shelvesNear(queries, reach),
        files ? undefined : queries.selections.agesOf(shelvesSeenFrom(reach), WANTED_NOW),
      ])
    return call.read(async (tables, _, [near, guessed]) => {
      const clearance = call.access.clearance({ reach })
      const bounds = { clearance, moment: call.present, filter: { exceptRefs } }
      const deliveryFilter = new DeliveryFilter(call, tables, bounds)
      const shelves = await shelvesOf(tables, clearance, near)
      const reading = { call, tables, deliveryFilter, shelves }
      const [{ hits, concerned }, waiting] = await together([
        files
          ? ofFiles(reading, files, request)
          : ofProject(reading, request, areAsSeen(shelves, near, reach) ? guessed : undefined),
        files ? 0 : countWaiting(reading),
      ])

      const candidates = await candidatesOf(call, tables, deliveryFilter, {
        hits: hits.slice(0, limit),
        bounds,
      })
      const page = pageOf(candidates, { limit, explain: false })
      const items = page.filter(({ id }) => !known.includes(id))
      const seen = (concerned ?? idsOf(page)).filter((id) => known.includes(id))
      const stale = (await deliveryFilter.deliverable(seen)).filter(
        ({ status }) => status.standing === 'stale',
      )
      const fitted = fit(
        { facts: [], items, terms: [], favoursFirst: items.slice(0, 1).some(isHandoff) },
        tokens,
      )
      call.record({ memories: shownIn(fitted) })
      return {
        id: call.id,
        ...fitted,
        degraded: [],
        stale: stale.map(({ memory }) => memory.id),
        waiting,
      }
    }, needs)
  },
})

type Request = z.output<typeof input>

interface Choice {
  /** Best first. */
  hits: Unplaced[]
  /** The ids of all candidates, including those that the caller already has. */
  concerned?: string[]
}

/** The branch's handoff, then memories of importance 5, then the other kinds in round-robin order. */
async function ofProject(
  reading: BriefRead,
  { limit, branch }: Request,
  guessed: Aged[] | undefined,
): Promise<Choice> {
  const { call, tables, shelves } = reading
  const isNow = isPresent(tables.state, call.present)
  const [aged, handoffs] = await together([
    (isNow && guessed) ||
      tables.selections.agesOf(theseShelves(shelves), isNow ? WANTED_NOW : WANTED),
    tables.selections.agesOf(theseShelves(shelves), {
      ref: handoffRef(branch ?? call.checkout?.branch()),
      limit: MOST_HANDOFFS,
      withoutOldVersions: isNow,
    }),
  ])
  const groups = groupBy(aged, ({ kind, importance }) => (importance === VITAL ? VITAL : kind))
  const [handoff = [], vital = [], ...kinds] = await together([
    warmestOf(reading, handoffs, 1),
    ...[VITAL, ...BRIEFED].map((key) => warmestOf(reading, groups.get(key as Kind) ?? [], limit)),
  ])
  const current = vital.filter((one) => !isDoubted(one))
  return { hits: [...handoff, ...current, ...inTurns([...kinds, vital.slice(current.length)])] }
}

/**
 * The memories anchored to the files, then the best few that mention them. Known mentions keep their places, so a later
 * read does not bring further ones.
 */
async function ofFiles(
  reading: BriefRead,
  files: readonly string[],
  { limit, known }: Request,
): Promise<Choice> {
  const { call, tables, shelves } = reading
  const { anchored, mentioning } = await anchoredTo(call, tables, {
    files,
    shelves: idsOf(shelves),
  })
  const best = async (ids: readonly string[], count: number): Promise<Unplaced[]> =>
    ids.length === 0
      ? []
      : warmestOf(reading, await tables.selections.agesOf(theseShelves(shelves), { ids }), count)
  const [own, mentions] = await together([
    best(
      anchored.filter((id) => !known.includes(id)),
      limit,
    ),
    best(mentioning, MOST_MENTIONS),
  ])
  return {
    hits: [...own, ...mentions.filter(({ memory }) => !known.includes(memory.id))],
    concerned: [...anchored, ...mentioning],
  }
}

async function countWaiting({ call, tables, shelves }: BriefRead): Promise<number> {
  const open = await tables.marks.open(idsOf(shelves), {
    clock: call.present.clock,
    before: Number.MAX_SAFE_INTEGER,
    limit: MOST_COUNTED,
  })
  return open.length === 0 ? 0 : (await casesOf(call, tables, unique(open.map(subjectOf)))).size
}

/** The first of each group, then the second of each, so that no kind crowds out another. */
function inTurns<T>(groups: readonly T[][]): T[] {
  const placed = groups.flatMap((group) => group.map((item, place) => ({ item, place })))
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item)
}
