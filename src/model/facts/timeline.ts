import { groupBy, unique } from '../collections.ts'
import type { Instant } from '../time.ts'
import { lastOf, type Point, precedes } from './claim.ts'
import type { ClaimEntry } from './entries.ts'

/** The state of one timeline: the claims in effect or, if there are none, the points at which its value ended. */
export interface TimelineReading {
  standing: ClaimEntry[]
  closings: Point[]
}

/** Groups entries into timelines: one for each combination of origin, scope and conditions. */
export function timelinesOf(entries: readonly ClaimEntry[]): ClaimEntry[][] {
  const lineOf = ({ claim }: ClaimEntry): string => claim.origin + claim.topic + claim.conditions
  return [...groupBy(entries, lineOf).values()]
}

/** A timeline's front at `validAt`: its latest active overrides or, if there are none, its latest other claims. */
export function frontOf(timeline: readonly ClaimEntry[], validAt: Instant): ClaimEntry[] {
  const begun = timeline.filter(({ validFrom }) => validFrom <= validAt)
  const overrides = begun.filter(({ claim, until }) => claim.op === 'override' && validAt < until)
  const contenders =
    overrides.length > 0 ? overrides : begun.filter(({ claim }) => claim.op !== 'override')
  const last = lastOf(contenders)
  return last ? contenders.filter((entry) => !precedes(entry, last)) : []
}

export function readFront(front: readonly ClaimEntry[], validAt: Instant): TimelineReading {
  const standing = front.filter(({ value, until }) => value !== undefined && validAt < until)
  return { standing, closings: standing.length > 0 ? [] : front.map((e) => closingOf(e, validAt)) }
}

function closingOf(entry: ClaimEntry, validAt: Instant): Point {
  const hasRunOut = entry.until <= validAt && entry.validFrom < entry.until
  return hasRunOut ? { validFrom: entry.until } : entry
}

/** Reduces a timeline of blanks to the two that decide its effect: the last to start, and the last to close. */
export function lastBlanks(timeline: readonly ClaimEntry[], validAt: Instant): ClaimEntry[] {
  const front = frontOf(timeline, validAt)
  const closing = lastOf(front.map((entry) => ({ ...closingOf(entry, validAt), entry })))
  return unique([lastOf(front), closing?.entry]).filter((entry) => entry !== undefined)
}
