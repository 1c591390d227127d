import type * as z from 'zod'
import { unique } from '../collections.ts'
import { canonical } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { type Instant, isoTime, toIso } from '../time.ts'
import type { KeyRecord } from './entries.ts'
import { fact } from './fact.ts'
import { type Question, resolve } from './resolve.ts'

export const factPeriod = fact.extend({ from: isoTime, until: isoTime.optional() })

/** A fact, and the half-open stretch of one clock in which it held. */
export type FactPeriod = z.output<typeof factPeriod>

export interface HistoryRange {
  /** The clock that moves. The other stays where the question has it. */
  along: 'validAt' | 'knownAt'
  before: Instant
  /** How many turning points are looked at. */
  limit: number
}

/** How a fact changed along one clock, newest first, and where the rest would go on. */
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
  // The time before anything was known is no part of it.
  if (periods.at(-1)?.status === 'unknown') periods.pop()
  return { periods, rest: undefined }
}

/** On each clock, the times at which the answer may change, as far as they were known. */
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
