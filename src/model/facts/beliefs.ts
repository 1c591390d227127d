import * as z from 'zod'
import { canonical } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { type Instant, isoTime, toIso } from '../time.ts'
import type { KeyRecord } from './entries.ts'
import { factPeriod, historyOf, turningPoints } from './history.ts'
import type { Question } from './resolve.ts'

/** How many of the latest turning points are evaluated, in valid time and in known time. The cost is quadratic. */
const SPAN = 24

export const beliefs = z.object({
  /** Newest first. Each item is a half-open interval of known time, and the fact's history as believed then. */
  items: z.array(
    z.object({ from: isoTime, until: isoTime.optional(), periods: z.array(factPeriod) }),
  ),
  /** Whether earlier changes, in valid time or in known time, were left out. */
  truncated: z.boolean(),
})

/** A fact's bitemporal history: over valid time and known time at once. */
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
  // Drop the period before anything was known.
  if (items.at(-1)?.periods.length === 0) items.pop()
  return { items, truncated }
}
