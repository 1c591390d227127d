import * as z from 'zod'
import { counts, type Mark, natureOf } from '../marks/marks.ts'
import { isStronger } from '../origin.ts'
import type { Instant } from '../time.ts'

/** Chosen, not measured: twice may be chance, and one failure in five is forgiven. */
export const BAR = {
  /** How many successes it takes to propose a procedure. */
  proposal: 3,
  /** How many evaluated outcomes an owner's approval needs, and the share of them that must be successes. */
  evaluated: 5,
  successRate: 0.8,
  /** A procedure is demoted by `failures` failures among its `latest` outcomes. */
  failures: 2,
  latest: 5,
}

/** An episode that has an outcome. */
export interface Run {
  result: Mark
  /** Successes in one thread count once. */
  occasion: string
}

export const trackRecord = z.object({
  successes: z.int(),
  failures: z.int(),
  /** The outcomes that the user or a tool reported, as opposed to an agent's self-reports. */
  evaluated: z.object({ successes: z.int(), failures: z.int() }),
})
export type TrackRecord = z.output<typeof trackRecord>

/** An episode's outcome: the latest of the strongest origin. */
export function resultAmong(marks: readonly Mark[], knownAt: Instant): Mark | undefined {
  const results = marks.filter((mark) => natureOf(mark) === 'result' && counts(mark, knownAt))
  return results.findLast((one) => !results.some(({ origin }) => isStronger(origin, one.origin)))
}

export function isEvaluated({ origin }: Mark): boolean {
  return isStronger(origin, 'agent')
}

export function trackRecordOf(runs: readonly Run[]): TrackRecord {
  const tally = (some: readonly Run[]): TrackRecord['evaluated'] => ({
    successes: new Set(
      some.flatMap(({ result, occasion }) => (result.type === 'success' ? occasion : [])),
    ).size,
    failures: some.filter(({ result }) => result.type === 'failure').length,
  })
  return { ...tally(runs), evaluated: tally(runs.filter(({ result }) => isEvaluated(result))) }
}

/** Failures of any origin count here, since wrongly demoting a procedure is the safer mistake. */
export function isFailing(runs: readonly Run[]): boolean {
  const latest = runs.toSorted((a, b) => a.result.seq - b.result.seq).slice(-BAR.latest)
  return latest.filter(({ result }) => result.type === 'failure').length >= BAR.failures
}

/** Why the procedure cannot be approved yet, or undefined if it can. */
export function shortfallOf(runs: readonly Run[]): string | undefined {
  const { successes, failures } = trackRecordOf(runs).evaluated
  const outcomes = successes + failures
  if (outcomes < BAR.evaluated)
    return `it has ${outcomes} evaluated outcomes, and needs ${BAR.evaluated}`
  if (successes < BAR.successRate * outcomes)
    return `${successes} of its ${outcomes} evaluated outcomes are successes, and it needs ${BAR.successRate * 100}%`
  return isFailing(runs)
    ? `${BAR.failures} or more of its last ${BAR.latest} outcomes are failures`
    : undefined
}
