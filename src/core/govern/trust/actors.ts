import * as z from 'zod'
import { AsknownError } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { pageFields, pageOf, toPage } from '../../../model/page.ts'
import { type Instant, isoTime, momentFields, toIso } from '../../../model/time.ts'
import { OUTCOMES, OUTCOMES_SHOWN, trustOf } from '../../../model/trust/score.ts'
import { rounded, type Writer, writerTrust } from '../../../model/trust/writer.ts'
import { countUpTo, identifier } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { operation } from '../../gate/operation.ts'
import { addOutcomes } from '../../writers/judgement.ts'
import { userOverseenBy } from '../../writers/writers.ts'

const actorRecord = writerTrust.extend({
  /** The evidence as it stands now. The score is `(4 + good) / (5 + good + soft + hard)`. */
  good: z.number(),
  soft: z.number(),
  hard: z.number(),
  firstSeen: isoTime,
  /** How many of the writer's memories were accepted without review. */
  writes: z.int(),
  /** The latest 20, newest first, each with the resulting score. */
  outcomes: z.array(
    z.object({
      type: z.enum(OUTCOMES),
      at: isoTime,
      memory: z.string().optional(),
      score: z.number(),
    }),
  ),
})
export type ActorRecord = z.output<typeof actorRecord>

const input = z.strictObject({
  /** Default 100, at most 200. */
  limit: countUpTo(LIMITS.recallItems).default(100),
  cursor: pageFields.cursor,
  actor: identifier.optional(),
  /** Only writers whose actor or user name contains this text. */
  search: identifier.optional(),
  /** Only those that were on probation or blocked at their last outcome. */
  distrusted: z.boolean().optional(),
  /** The scores and outcomes as they were then. `writes` is today's count. */
  knownAt: momentFields.knownAt,
})
export type ActorListOptions = z.input<typeof input>

export const listActors = operation({
  name: 'actors.list',
  summary: 'List the writers with their trust',
  permission: 'audit',
  input,
  output: pageOf(actorRecord),
  run: ({ limit, cursor, knownAt, ...filter }, call) =>
    call.readAt({ knownAt }, async (tables, { clock }) => {
      // Without `knownAt`, include every writer and outcome, even those that a wrong clock dated in the future.
      const knownBy = knownAt === undefined ? Infinity : clock
      const user = userOverseenBy(call.caller)
      const found = await tables.writers.find({ ...filter, user, before: cursor, limit: limit + 1 })
      const page = found.slice(0, limit)
      const items: ActorRecord[] = []
      for (const writer of page.filter(({ firstSeen }) => firstSeen <= knownBy))
        items.push(await recordOf(tables, writer, clock, knownBy))
      return toPage(items, found.length > limit ? page.at(-1)?.seq : undefined)
    }),
})

export const resetActor = operation({
  name: 'actors.reset',
  summary: 'Give an actor the trust of a new writer',
  args: ['actor'],
  permission: 'govern',
  input: z.strictObject({ actor: identifier }),
  output: z.object({ reset: z.int() }),
  run: ({ actor }, call) =>
    call.commit(async (tables) => {
      const writers = await tables.writers.find({ actor, user: userOverseenBy(call.caller) })
      if (writers.length === 0) {
        const cause = 'actor: no writer of that name has a score in this scope.'
        throw new AsknownError('NOT_FOUND', `${cause} List the actors to see who has.`)
      }
      for (const writer of writers)
        await addOutcomes(call, tables, writer, [{ type: 'reset', relayed: false }])
      return { reset: writers.length }
    }),
})

/** How many of one user's writers, or of all, are on probation and how many blocked. */
export async function distrusted(
  tables: Tables,
  user: string | undefined,
  now: Instant,
): Promise<{ probation: number; blocked: number }> {
  const counts = { probation: 0, blocked: 0 }
  for (const writer of await tables.writers.find({ user, distrusted: true })) {
    const { status } = await recordOf(tables, writer, now)
    if (status !== 'trusted') counts[status]++
  }
  return counts
}

async function recordOf(
  tables: Tables,
  writer: Writer,
  now: Instant,
  knownBy = Infinity,
): Promise<ActorRecord> {
  const { actor, user, firstSeen, writes } = writer
  const outcomes = (await tables.outcomes.of(writer.id)).filter(({ at }) => at <= knownBy)
  const { trust, steps } = trustOf(firstSeen, outcomes, now)
  const story = outcomes.map(({ type, at, memory }, step) => ({
    type,
    at: toIso(at),
    ...(memory !== undefined && { memory }),
    score: rounded(steps[step]?.score ?? 0),
  }))
  return {
    actor,
    ...(user !== undefined && { user }),
    score: rounded(trust.score),
    status: trust.status,
    good: rounded(trust.good),
    soft: rounded(trust.soft),
    hard: rounded(trust.hard),
    firstSeen: toIso(firstSeen),
    writes,
    outcomes: story.slice(-OUTCOMES_SHOWN).reverse(),
  }
}
