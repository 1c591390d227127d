import * as z from 'zod'
import { groupBy, idsOf, keyBy, unique } from '../../model/collections.ts'
import { type Claim, statedClaim, toStatedClaim } from '../../model/facts/claim.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { CLASHES, HOLDS, isSuspicion, type Mark } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { mapPaced } from '../../model/pace.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { scope } from '../../model/scope.ts'
import { suspectPassage } from '../../model/screening/screen.ts'
import { isoTime, toIso } from '../../model/time.ts'
import { countUpTo } from '../../model/validation.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { shelvesInReach } from '../lookup/lookup.ts'
import { type Relative, relative, relativesOf } from '../lookup/relatives.ts'
import { type Case, casesOf, orderOf, questionIdOf, subjectOf } from './cases.ts'

const TOKENS_SHOWN = 200

/** What accepting would do, most consequential first. */
const ASKS = ['void', 'withdraw', 'correct', 'replace', 'conflict', 'hold', 'move'] as const

const PARTS = ['quarantined', 'conflicts', 'pending'] as const
type Part = (typeof PARTS)[number]

const reviewItem = relative.extend({
  /**
   * `void` or `withdraw`: an agent asks to retract this memory. `correct` or `replace`: it would replace the memories
   * in `against`. `conflict`: it seems to contradict them. `hold`: it only waits for approval. `move`: an agent asks to
   * move it to all projects.
   */
  question: z.enum(ASKS),
  /** Pass this with the verdict, so that the verdict fails if the question has changed since. */
  questionId: z.string(),
  /** Why it waits, or what seems to clash. */
  because: z.enum([...HOLDS, ...CLASHES]),
  /** Who would see it. */
  scope,
  askedBy: z.string().optional(),
  askedAt: isoTime,
  expiresAt: isoTime,
  claims: z.array(statedClaim),
  against: z.array(relative),
  /** The ids in `against` that are dated later. Accepting keeps them, and ends this memory at their date. */
  givesWayTo: z.array(z.string()).optional(),
  /** For a quarantine, the words that the screen caught, in whichever field they are. */
  suspectText: z.string().optional(),
})

/** A memory that waits for a verdict, with the start of its text. */
export type ReviewItem = z.output<typeof reviewItem>

const input = z.strictObject({
  /** Default 100, at most 200. */
  limit: countUpTo(LIMITS.recallItems).default(100),
  cursor: pageFields.cursor,
  /** Only the item of this memory. */
  id: memoryId.optional(),
  /** Only quarantined memories; or of the rest, only those with (`conflicts`) or without (`pending`) an `against`. */
  only: z.enum(PARTS).optional(),
})
export type ReviewOptions = z.input<typeof input>

export const listReviews = operation({
  name: 'review.list',
  summary: 'List the review queue',
  permission: 'review',
  shows: true,
  input,
  output: pageOf(reviewItem),
  run: ({ limit, cursor, id, only }, call) =>
    call.read(async (tables) => {
      const found = id
        ? [...(await casesOf(call, tables, [id])).values()]
        : await newestCases(call, tables, { cursor, count: limit + 1, only })
      const page = found.slice(0, limit)
      const items = await toItems(call, tables, page)
      call.record({
        memories: unique(items.flatMap((one) => [one, ...one.against].map((m) => m.id))),
      })
      return toPage(items, found.length > limit ? page.at(-1)?.questions[0].seq : undefined)
    }),
})

/** Cases are ordered by their first question. */
async function newestCases(
  call: Call,
  tables: Tables,
  { cursor, count, only }: { cursor: number | undefined; count: number; only: Part | undefined },
): Promise<Case[]> {
  const shelves = await shelvesInReach(call, tables)
  const found: Case[] = []
  for (let before = cursor ?? Number.MAX_SAFE_INTEGER; found.length < count; ) {
    const open = await tables.marks.open(shelves, {
      clock: call.present.clock,
      before,
      limit: LIMITS.pageItems,
    })
    const cases = await casesOf(call, tables, unique(open.map(subjectOf)))
    for (const mark of open) {
      const next = cases.get(subjectOf(mark))
      if (next?.questions[0].seq === mark.seq && (!only || partOf(next) === only)) found.push(next)
      before = mark.seq
    }
    if (open.length < LIMITS.pageItems) break
  }
  return found
}

function partOf({ questions, against }: Case): Part {
  if (questions.some(({ question }) => isSuspicion(question?.reason))) return 'quarantined'
  return against.length > 0 ? 'conflicts' : 'pending'
}

/** By id, the passage that the screen caught in each of these quarantined memories. */
async function suspectTextsOf(
  tables: Tables,
  memories: readonly Outline[],
  claims: ReadonlyMap<string, readonly Claim[]>,
): Promise<Map<string, string | undefined>> {
  const stored =
    memories.length > 0 ? await tables.memories.bySeqs(memories.map(({ seq }) => seq)) : []
  return new Map(
    await mapPaced(stored, ({ memory }) => {
      const stated = (claims.get(memory.id) ?? []).map(toStatedClaim)
      return [memory.id, suspectPassage({ ...memory, claims: stated })] as const
    }),
  )
}

async function toItems(call: Call, tables: Tables, cases: readonly Case[]): Promise<ReviewItem[]> {
  const involved = cases.flatMap(({ memory, against }) => [memory, ...against])
  const options = { moment: call.present, tokens: TOKENS_SHOWN }
  const shown = keyBy(await relativesOf(call, tables, involved, options), ({ id }) => id)
  const ids = cases.map(({ memory }) => memory.id)
  const claims = groupBy(await tables.claims.find('memory', ids), ({ memory }) => memory)
  const weight = ({ type }: Mark): number => (ASKS as readonly string[]).indexOf(type)
  const isCaught = ({ id }: Outline): boolean =>
    shown.get(id)?.standing === 'quarantined' && shown.get(id)?.text !== ''
  const suspectTexts = await suspectTextsOf(
    tables,
    cases.map(({ memory }) => memory).filter(isCaught),
    claims,
  )

  return cases.map((found) => {
    const { memory, questions, against } = found
    const inConflict = ({ id }: Outline): boolean =>
      questions.some((mark) => mark.type === 'conflict' && mark.memory === id)
    const later = against.filter(
      (other) => inConflict(other) && orderOf(memory, other)[0] === memory,
    )
    const suspectText = suspectTexts.get(memory.id)
    const { type, actor, at, question } = questions.reduce((a, b) =>
      weight(b) < weight(a) ? b : a,
    )
    const { reason, expiresAt } = question as NonNullable<Mark['question']>
    return {
      ...(shown.get(memory.id) as Relative),
      question: type as ReviewItem['question'],
      questionId: questionIdOf(found),
      because: reason,
      scope: { tenant: call.caller.tenant, ...memory.scope },
      ...(actor && { askedBy: actor }),
      askedAt: toIso(at),
      expiresAt: toIso(expiresAt),
      claims: (claims.get(memory.id) ?? []).map(toStatedClaim),
      against: against.flatMap(({ id }) => shown.get(id) ?? []),
      ...(later.length > 0 && { givesWayTo: idsOf(later) }),
      ...(suspectText && { suspectText }),
    }
  })
}
