import type * as z from 'zod'
import { unique } from '../collections.ts'
import { canonical } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { type Instant, isoTime, toIso } from '../time.ts'
import type { KeyRecord } from './entries.ts'
import { fact } from './fact.ts'
import { type Question, resolve } from './resolve.ts'

export const factPeriod = fact.extend({ from: isoTime, until: isoTime.optional() })

/** A fact, and the half-open interval of valid or known time in which it held. */
export type FactPeriod = z.output<typeof factPeriod>

export interface HistoryRange {
  /** The time axis that varies. The other axis stays fixed at the question's value. */
  along: 'validAt' | 'knownAt'
  before: Instant
  /** How many turning points are evaluated. */
  limit: number
}

/** How a fact changed along one time axis, newest first. `rest` is the `before` for the next page. */
export function historyOf(
  record: KeyRecord,
  question: Question,
  { along, before, limit }: HistoryRange,
): { periods: FactPeriod[]; rest: Instant | undefined } {
  const all = turningPoints(record, question.knownAt)[along]
  const points = all.filter((point) => point < before).sort((a, b) => b - a)
  const periods: FactPeriod[] = []
  let until = before === Infinity ? undefined : toIso(before)
  let previous = ''
  let bytes = 0
  for (const [at, point] of points.entries()) {
    if (at === limit || bytes > LIMITS.pageBytes) return { periods, rest: points[at - 1] }
    const answer = resolve(record, { ...question, [along]: point })
    const spelled = canonical(answer)
    const from = toIso(point)
    const later = spelled === previous && periods.at(-1)
    if (later) later.from = from
    else periods.push({ from, ...(until && { until }), ...answer })
    bytes += spelled.length
    previous = spelled
    until = from
  }
  // Drop the period before anything was known.
  if (periods.at(-1)?.status === 'unknown') periods.pop()
  return { periods, rest: undefined }
}

/** The valid times and the known times at which the fact may change, as far as they were known at `knownAt`. */
export function turningPoints(
  { claims, marks, definitions }: KeyRecord,
  knownAt: Instant,
): Record<'validAt' | 'knownAt', Instant[]> {
  const known = claims.filter(({ recordedAt }) => recordedAt <= knownAt)
  const made = known.flatMap(({ memory }) => marks.get(memory) ?? []).filter((m) => m.at <= knownAt)
  const valid = [
    ...known.flatMap(({ validFrom, validUntil }) => [validFrom, validUntil]),
    ...made.map(({ from }) => from),
  ]
  const learned = [
    ...[...known, ...definitions].map(({ recordedAt }) => recordedAt),
    ...made.flatMap(({ at, lifted }) => [at, lifted?.at]),
  ]
  return {
    validAt: unique(valid).filter((at) => at !== undefined),
    knownAt: unique(learned).filter((at): at is Instant => at !== undefined && at <= knownAt),
  }
}
