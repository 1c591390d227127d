import * as z from 'zod'
import { canonical } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { type Instant, isoTime, toIso } from '../time.ts'
import type { KeyRecord } from './entries.ts'
import { factPeriod, historyOf, turningPoints } from './history.ts'
import type { Question } from './resolve.ts'

/** How many of the latest turning points are looked at, on each clock. The cost is its square. */
const SPAN = 24

export const beliefs = z.object({
  /** Newest first. In each half-open stretch of known time, the store held one history of the fact. */
  items: z.array(
    z.object({ from: isoTime, until: isoTime.optional(), periods: z.array(factPeriod) }),
  ),
  /** Whether earlier changes, on either clock, are left out. */
  truncated: z.boolean(),
})

/** A fact on both clocks at once. */
export type Beliefs = z.output<typeof beliefs>

export function beliefsOf(record: KeyRecord, question: Question): Beliefs {
  const points = turningPoints(record, question.knownAt).knownAt.sort((a, b) => b - a)
  const items: Beliefs['items'] = []
  let truncated = false
  let until: Instant | undefined
  let previous = ''
  let bytes = 0
  for (const [at, knownAt] of points.entries()) {
    if (at === SPAN || bytes > LIMITS.pageBytes) return { items, truncated: true }
    const stretch = { along: 'validAt', before: Infinity, limit: SPAN } as const
    const { periods, rest } = historyOf(record, { ...question, knownAt }, stretch)
    const spelled = canonical(periods)
    const from = toIso(knownAt)
    const later = spelled === previous && items.at(-1)
    if (later) later.from = from
    else items.push({ from, ...(until !== undefined && { until: toIso(until) }), periods })
    truncated ||= rest !== undefined
    bytes += spelled.length
    previous = spelled
    until = knownAt
  }
  // The time before anything was known is no part of it.
  if (items.at(-1)?.periods.length === 0) items.pop()
  return { items, truncated }
}
