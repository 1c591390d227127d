/**
 * Markers are synthetic index terms for a memory's speaker and for the periods that it mentions. Each starts with a
 * symbol, so no text analyses to a marker. Being terms, they need no tables of their own, and are scoped and erased
 * with the rest of the index.
 */
import { DAY, type Instant, type Period } from '../time.ts'

/** Marks what a speaker said. */
export function speakerMarker(term: string): string {
  return `@${term}`
}

/** Periods are indexed by week, month and year. Each function numbers the unit that contains an instant. */
const SCALES: Record<string, (instant: Instant) => number> = {
  w: (instant) => Math.floor(instant / (7 * DAY)),
  m: (instant) => new Date(instant).getUTCFullYear() * 12 + new Date(instant).getUTCMonth(),
  y: (instant) => new Date(instant).getUTCFullYear(),
}

/** A scale is skipped for a period that spans more of its units than this. */
const MOST_STEPS = 4

/** The markers for a memory that mentions a period, on each scale that is not too fine for the period. */
export function markersTellingOf(period: Period): string[] {
  return markersByScale(period).flat()
}

/** The markers to search for, to find memories that mention a time in this period. */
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
