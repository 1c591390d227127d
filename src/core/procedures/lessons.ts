import * as z from 'zod'
import { idsOf, unique } from '../../model/collections.ts'
import { undroppable } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import type { NewMark } from '../../model/marks/marks.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { approachOf, courseIn, spellCourse } from '../../model/procedures/steps.ts'
import { BAR, isFailing, trackRecordOf } from '../../model/procedures/track-record.ts'
import { isWithin, scopeKey } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { addMarks } from '../marks/marking.ts'
import { signed } from '../marks/signed.ts'
import { nameOf, versionOf } from '../read/formed.ts'
import { writeIn } from '../write/write.ts'
import { type Attempt, Practice, STAGES } from './practice.ts'

export const lesson = z.object({
  /** The procedure that the episode counts for or against, and its current stage. */
  procedure: z.object({ id: z.string(), stage: z.enum(STAGES) }).optional(),
})
type Lesson = z.output<typeof lesson>

/** Proposes or demotes a procedure, if an episode's outcome calls for that. */
export async function learnFrom(
  call: Call,
  tables: Tables,
  episode: Memory,
  now: Instant,
): Promise<Lesson> {
  const practice = await Practice.of(call, tables, nameOf(episode), now)
  const attempt = practice.attempts.find(({ memory }) => memory.id === episode.id)
  if (!attempt || attempt.steps.length === 0) return {}
  const approach = approachOf(attempt.steps)
  const twins = practice.procedures.filter(
    ({ memory }) =>
      isWithin(episode.scope, memory.scope) && approachOf(courseIn(memory).steps) === approach,
  )
  const live = twins.find(({ stage }) => stage !== 'retired')
  if (!live) {
    const since = Math.max(0, ...twins.map((twin) => twin.since))
    const alike = practice.attempts.filter(
      (other) =>
        other.result.seq > since &&
        scopeKey(other.memory.scope) === scopeKey(episode.scope) &&
        approachOf(other.steps) === approach,
    )
    const isDue = trackRecordOf(alike).successes >= BAR.proposal && !isFailing(alike)
    const version = Math.max(0, ...practice.procedures.map(({ memory }) => versionOf(memory))) + 1
    return isDue ? propose(call, tables, { alike, version }, now) : {}
  }

  const { memory, stage } = live
  const mayChange =
    !undroppable(call.caller, memory.scope) && !call.access.objectionTo('write', memory)
  const isDemoted = stage === 'promoted' && mayChange && isFailing(practice.runsOf(live))
  if (isDemoted) {
    await addMarks(tables, [{ ...signed(call, now), type: 'demote', memory: memory.id }])
    call.recordApart({ how: 'demote', memories: [memory.id] })
  }
  return { procedure: { id: memory.id, stage: isDemoted ? 'demoted' : stage } }
}

/** The new procedure cites its successful episodes. It depends on them, and on the memories that they all used. */
async function propose(
  call: Call,
  tables: Tables,
  { alike, version }: { alike: readonly Attempt[]; version: number },
  now: Instant,
): Promise<Lesson> {
  const founders = alike.filter(({ result }) => result.type === 'success').slice(0, LIMITS.evidence)
  const attempt = founders[0] as Attempt
  const memories = founders.map(({ memory }) => memory)
  const draft = validate(memoryInput, {
    text: spellCourse({ task: courseIn(attempt.memory).task, steps: attempt.steps }),
    kind: 'procedure',
    origin: 'agent',
    private: memories.some((memory) => memory.private),
    tags: unique(memories.flatMap(({ tags }) => tags)).slice(0, LIMITS.tags),
    metadata: { name: nameOf(attempt.memory) },
    cites: idsOf(memories),
  })
  call.recordApart({})
  const [id] = await writeIn(
    call,
    tables,
    [{ ...draft, scope: attempt.memory.scope, form: { type: 'procedure', version } }],
    // The episode is recorded even if a rule lets this caller write no procedure.
    { accepted: ({ id }): string | undefined => id, refused: () => undefined },
  )
  if (id === undefined) return {}
  const shared = attempt.used.filter((other) => founders.every(({ used }) => used.includes(other)))
  const formed = new Set((await tables.memories.formsOf(shared)).map((one) => one.id))
  const grounds = [...shared.filter((other) => !formed.has(other)), ...draft.cites]
  const made = { ...signed(call, now), memory: id }
  await addMarks(tables, [
    { ...made, type: 'trial' },
    ...grounds.map((other): NewMark => ({ ...made, type: 'depends_on', other })),
  ])
  return { procedure: { id, stage: 'proposed' } }
}
