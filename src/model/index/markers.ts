/**
 * Markers are terms that say something about a memory. Each starts with a sign, so no text
 * analyses to one.
 */
import { DAY, type Instant, type Period } from '../time.ts'

/** Marks what a speaker said. */
export function speakerMarker(term: string): string {
  return `@${term}`
}

/** Time is marked in weeks, months and years. Each numbers the one that an instant is in. */
const SCALES: Record<string, (instant: Instant) => number> = {
  w: (instant) => Math.floor(instant / (7 * DAY)),
  m: (instant) => new Date(instant).getUTCFullYear() * 12 + new Date(instant).getUTCMonth(),
  y: (instant) => new Date(instant).getUTCFullYear(),
}

/** A scale is too fine for a period that takes more of its steps than this. */
const MOST_STEPS = 4

/** The markers of a memory that tells of a period, on each scale that is not too fine for it. */
export function markersTellingOf(period: Period): string[] {
  return markersByScale(period).flat()
}

/** A memory has one of these if it tells of a time in this period. */
export function markersWithin(period: Period): string[] {
  return markersByScale(period)[0] ?? []
}

function markersByScale({ from, until }: Period): string[][] {
  return Object.entries(SCALES).flatMap(([scale, stepOf]) => {
    const first = stepOf(from)
    const steps = stepOf(until - 1) - first + 1
    const isFit = steps <= MOST_STEPS && !(scale === 'w' && until - from >= 28 * DAY)
    return isFit ? [Array.from({ length: steps }, (_, at) => `#${scale}${first + at}`)] : []
  })
}
