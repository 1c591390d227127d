import { canonical } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Instant } from '../../model/time.ts'
import { piecesOf } from './pieces.ts'
import type { UncheckedInput } from './source.ts'

/**
 * Turns unmapped fields into metadata. Nested values become JSON, and a long value continues in
 * `name 2`, `name 3` and so on.
 */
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
  /** The source no longer treats the record as true, whether or not it gives an end date. */
  isOver?: boolean
}

/** A record that `isOver` gets an end date in the past, so that it is never stored as current. */
export function datesOf({ observed, from, until, isOver }: Dates): UncheckedInput {
  const dateOf = (at: Instant | undefined) => (at === undefined ? undefined : new Date(at))
  const start = from ?? observed
  const end = isOver && (until ?? Infinity) > Date.now() ? endOf(start) : until
  const begins = end === undefined || (start ?? Infinity) < end ? from : end - 1
  return { observedAt: dateOf(observed), validFrom: dateOf(begins), validUntil: dateOf(end) }
}

/** The end must not depend on the time of the import, or every import would see a change. */
function endOf(start: Instant | undefined): Instant {
  return start !== undefined && start < Date.now() ? start + 1 : 1
}

/** Converts a score on the source's scale to an importance from 1 to 5. */
export function importanceOf(
  score: number | undefined,
  { least, most }: { least: number; most: number },
): number | undefined {
  if (score === undefined) return undefined
  return 1 + Math.round(4 * Math.min(1, Math.max(0, (score - least) / (most - least))))
}
