import { groupBy, idsOf } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import { counts, fateOf, isTrial, type Mark } from '../../model/marks/marks.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { approachOf, courseIn, stepsUsing } from '../../model/procedures/steps.ts'
import { type Run, resultAmong } from '../../model/procedures/track-record.ts'
import { isWithin } from '../../model/scope.ts'
import { type Status, stands } from '../../model/standing/standing.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { type FormedPage, formedPage } from '../read/formed.ts'

export const STAGES = ['proposed', 'promoted', 'demoted', 'retired'] as const

export interface Attempt extends Run {
  memory: Memory
  used: string[]
  /** The episode's own steps, or else those of the procedure or memories that it used. */
  steps: string[]
}

export interface ProcedureCandidate {
  memory: Memory
  status: Status
  stage: (typeof STAGES)[number]
  /** The marks that keep the procedure from being recalled. */
  trials: Mark[]
  /** Only outcomes after this mark number count: the latest demotion, or the mark that retired the procedure. */
  since: number
}

/** The latest episodes and the procedures of one task, as far as the caller reaches. */
export class Practice {
  /** The episodes that are in use and have an outcome, newest first. */
  readonly attempts: readonly Attempt[]
  /** Newest first. */
  readonly procedures: readonly ProcedureCandidate[]

  private constructor(attempts: Attempt[], procedures: ProcedureCandidate[]) {
    this.attempts = attempts
    this.procedures = procedures
  }

  static async of(call: Call, tables: Tables, name: string, knownAt: Instant): Promise<Practice> {
    const request = { name, clearance: call.clearance, knownAt, limit: LIMITS.pageItems }
    const procedures = candidatesIn(
      await formedPage(call, tables, { ...request, form: 'procedure' }),
    )
    const { memories, assessment } = await formedPage(call, tables, { ...request, form: 'episode' })
    const usedBy = await citationsOf(tables, memories)
    const attempts = memories.flatMap((memory): Attempt[] => {
      const result = resultAmong(assessment.inputs.marks.get(memory.id) ?? [], knownAt)
      if (!result || !stands(assessment.statusOf(memory).standing)) return []
      const used = usedBy(memory)
      const followed = procedures.find((one) => used.includes(one.memory.id))?.memory
      // A run that failed may have stopped after some of the procedure's steps.
      const isBrokenOff = followed !== undefined && result.type === 'failure'
      const [steps = []] = [
        isBrokenOff ? [] : courseIn(memory).steps,
        followed ? courseIn(followed).steps : stepsUsing(used),
      ].filter(({ length }) => length > 0)
      return [{ memory, result, used, steps, occasion: memory.thread ?? memory.id }]
    })
    return new Practice(attempts, procedures)
  }

  /** The attempts that count for or against a procedure. */
  runsOf({ memory, since }: ProcedureCandidate): Attempt[] {
    const approach = approachOf(courseIn(memory).steps)
    return this.attempts.filter(
      (attempt) =>
        attempt.result.seq > since &&
        isWithin(attempt.memory.scope, memory.scope) &&
        approachOf(attempt.steps) === approach,
    )
  }
}

export async function citationsOf(
  { citations }: Tables,
  memories: readonly Memory[],
): Promise<(memory: Memory) => string[]> {
  const found = await citations.findStated('citing', idsOf(memories))
  const made = groupBy(found, ({ citing }) => citing)
  return ({ id }) => (made.get(id) ?? []).map(({ cited }) => cited).sort()
}

function candidatesIn({ memories, assessment }: FormedPage): ProcedureCandidate[] {
  const { knownAt } = assessment.moment
  return memories.map((memory) => {
    const marks = (assessment.inputs.marks.get(memory.id) ?? []).filter(({ at }) => at <= knownAt)
    const status = assessment.statusOf(memory)
    const { retraction, replacement, archival, trial } = fateOf(marks, knownAt)
    const end = retraction ?? replacement ?? archival
    const demotion = marks.findLast(
      ({ type, lifted }) =>
        type === 'demote' && !(lifted?.outcome === 'dropped' && lifted.at <= knownAt),
    )
    const waiting = trial?.type === 'demote' ? 'demoted' : 'proposed'
    return {
      memory,
      status,
      stage: end ? 'retired' : stands(status.standing) ? 'promoted' : waiting,
      trials: marks.filter((mark) => isTrial(mark) && counts(mark, knownAt)),
      since: (end ?? demotion)?.seq ?? 0,
    }
  })
}
