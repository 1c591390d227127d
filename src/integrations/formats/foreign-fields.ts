import { canonical } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Instant } from '../../model/time.ts'
import { piecesOf } from './pieces.ts'
import type { UncheckedInput } from './source.ts'

/** Fields that have no counterpart. A nested value becomes JSON, and a long one goes on in `name 2`. */
export function metadataOf(fields: Readonly<Record<string, unknown>>): UncheckedInput {
  const entries = Object.entries(fields).flatMap(([name, value]): [string, unknown][] => {
    const flat = typeof value === 'object' && value !== null ? canonical(value) : value
    if (typeof flat !== 'string') return flat === undefined ? [] : [[name, flat]]
    const pieces = piecesOf(flat, LIMITS.valueBytes)
    return pieces.map((piece, at) => [at === 0 ? name : `${name} ${at + 1}`, piece])
  })
  return Object.fromEntries(entries)
}

interface Dates {
  observed: Instant | undefined
  from?: Instant
  until?: Instant
  /** The source no longer gives it out as true, whether or not it says since when. */
  isOver?: boolean
}

/** What is over gets an end in the past, so that it is at no moment stored as current. */
export function datesOf({ observed, from, until, isOver }: Dates): UncheckedInput {
  const dateOf = (at: Instant | undefined) => (at === undefined ? undefined : new Date(at))
  const start = from ?? observed
  const end = isOver && (until ?? Infinity) > Date.now() ? endOf(start) : until
  const begins = end === undefined || (start ?? Infinity) < end ? from : end - 1
  return { observedAt: dateOf(observed), validFrom: dateOf(begins), validUntil: dateOf(end) }
}

/** It must not depend on the time of the import, or each import would see a change. */
function endOf(start: Instant | undefined): Instant {
  return start !== undefined && start < Date.now() ? start + 1 : 1
}

/** A score on the source's own scale, as 1 to 5. */
export function importanceOf(
  score: number | undefined,
  { least, most }: { least: number; most: number },
): number | undefined {
  if (score === undefined) return undefined
  return 1 + Math.round(4 * Math.min(1, Math.max(0, (score - least) / (most - least))))
}
