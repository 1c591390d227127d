import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { NAMING_TRAITS, readFeature } from '../../model/learning/features.ts'
import { factorOf, learn, SIGNALS_FOR, STAGES } from '../../model/learning/taste.ts'
import { KINDS } from '../../model/memory/memory.ts'
import { isWithin, type LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { learningOf } from '../runtime/runtime.ts'
import { scrubbing } from '../scrub/scrub.ts'
import { relearn, unlearnErased } from '../scrub/unlearn.ts'
import { giverOf, learnerOf, overseenBy } from './learner.ts'

const TENDENCIES_SHOWN = 30

const report = z.object({
  /** How many memories this user has called useful or useless. */
  signals: z.int(),
  /** While `collecting`, ranking is unchanged. */
  stage: z.enum(STAGES),
  /** How many signals the next stage needs. */
  nextAt: z.int().optional(),
  /** The latest evaluation: the share of held-out pairs that the current and the candidate ranker ordered correctly. */
  trial: z.object({ current: z.number(), candidate: z.number(), adopted: z.boolean() }).optional(),
  /** The strongest first. A score is multiplied by each `factor` that applies to its memory. */
  tendencies: z.array(
    z.object({
      trait: z.string(),
      value: z.string(),
      /** It applies only in this project, or only after a memory of this kind has helped. */
      project: z.string().optional(),
      after: z.enum(KINDS).optional(),
      factor: z.number(),
    }),
  ),
})
export type LearningReport = z.output<typeof report>

export const getLearning = operation({
  name: 'learning.get',
  summary: 'Show what feedback has taught',
  args: [],
  permission: 'govern',
  input: z.strictObject({}),
  output: report,
  async run(_, call) {
    const { tenant, scope } = call.caller
    await call.ledger.catchUp(tenant)
    const learner = learnerOf(call, scope)
    const taste = await learningOf(call.runtime).read(tenant, ({ tastes }) => tastes.of(learner))
    const { signals, stage, trial, weights } = taste ?? learn([])
    const tendencies = Object.entries(weights)
      .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
      .map(([feature]) => {
        const [[trait, value], situation] = readFeature(feature)
        const factor = Number(factorOf(weights, [feature]).toFixed(2))
        return { trait, value, ...situation, factor }
      })
      .filter((tendency) => isShownTo(scope, tendency))
    const nextAt = Object.values(SIGNALS_FOR).find((needed) => signals < needed)
    return {
      signals,
      stage,
      ...(nextAt && { nextAt }),
      ...(trial && { trial }),
      tendencies: tendencies.slice(0, TENDENCIES_SHOWN),
    }
  },
})

/** A taste spans all of a user's projects, so hide the tendencies that would reveal other projects to a narrower scope. */
function isShownTo(
  scope: LocalScope,
  { trait, project }: LearningReport['tendencies'][0],
): boolean {
  const namesNothing = project === undefined && !NAMING_TRAITS.includes(trait)
  return namesNothing || isWithin({ user: scope.user, project }, scope)
}

const reset = scrubbing.extend({
  /** How many users' feedback was erased. */
  users: z.int(),
})
export type LearningReset = z.output<typeof reset>

export const resetLearning = operation({
  name: 'learning.reset',
  summary: 'Erase feedback and what was learned',
  args: [],
  permission: 'erase',
  input: z.strictObject({}),
  output: reset,
  async run(_, call) {
    const { tenant, scope } = call.caller
    if (!isWithin({ user: scope.user, project: scope.project }, scope)) {
      const cause = 'Feedback is kept by user and project, which is wider than this scope.'
      throw new AsknownError('FORBIDDEN', `${cause} Reset it with no agent or session.`)
    }
    const learning = learningOf(call.runtime)
    await call.finish('ok')
    const users = await learning.write(tenant, async (tables) => {
      const learners = await tables.signals.removeAll(overseenBy(call))
      await relearn(tables, learners)
      return learners.length
    })
    const isCleared = await unlearnErased(call.runtime, tenant)
    const remains = unique([
      ...(isCleared ? [] : ['the learning store, until it is next opened']),
      ...learning.residue(),
    ])
    return { users, scrubbed: remains.length === 0, remains }
  },
})

/** Drops what an actor's feedback has taught, for the users that the caller administers. */
export async function unlearnFrom(call: Call, actor: string, since: Instant): Promise<void> {
  const { learning } = call.runtime
  // A learning store that cannot be opened does not affect ranking, and must not stop the rest of an undo.
  if (learning instanceof Error) return
  await learning.write(call.caller.tenant, async (tables) => {
    const giver = giverOf(call, actor)
    await relearn(tables, await tables.signals.removeGivenBy(giver, since, overseenBy(call)))
  })
}
