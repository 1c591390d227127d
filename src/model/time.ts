import * as z from 'zod'

/** Milliseconds since 1970, UTC: the form that every time has inside the store. */
export type Instant = number

/** A `Date`, or ISO 8601. A bare date, or a time without an offset, is UTC. */
export type Time = Date | string

export const HOUR = 3_600_000
export const DAY = 24 * HOUR

export const EARLIEST = Date.parse('0000-01-01T00:00:00.000Z')
export const LATEST = Date.parse('9999-12-31T23:59:59.999Z')

const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(?:Z|([+-]\d\d)(?::?(\d\d))?)?)?$/i

/** Reads ISO 8601 without regard to the machine's time zone. */
export function parseIso(text: string): Instant | undefined {
  const [, date, clock = '00:00', hours = '+00', minutes = '00'] = ISO_8601.exec(text) ?? []
  // `Date.parse` alone would accept 30 February as 2 March.
  if (date === undefined || !z.regexes.date.test(date)) return undefined
  const instant = Date.parse(`${date}T${clock}${hours}:${minutes}`)
  return Number.isNaN(instant) ? undefined : instant
}

export function toIso(instant: Instant): string {
  return new Date(instant).toISOString()
}

const TIME_EXPECTED = 'must be a Date or ISO 8601, such as 2026-03-04 or 2026-03-04T09:30+01:00'

export const time = z
  .union([z.date(), z.string()], { error: TIME_EXPECTED })
  .transform((value, context): Instant => {
    const instant = typeof value === 'string' ? parseIso(value) : value.getTime()
    if (instant !== undefined && instant >= EARLIEST && instant <= LATEST) return instant
    context.issues.push({ code: 'custom', message: TIME_EXPECTED, input: value })
    return z.NEVER
  })

/** A time in a result. */
export const isoTime = z.string().meta({ format: 'date-time' })

/** The moment that a query is about, in valid time and in known time. */
export interface Moment {
  /** Valid time: when something was true in the world. */
  validAt: Instant
  /** Known time: only what the store had learned by then counts. */
  knownAt: Instant
  /** What the clock showed at `knownAt`, which decides ages and expiry. See `timekeeping.ts`. */
  clock: Instant
}

export const momentFields = {
  /** Answer for what was true at this time. Default: now. */
  validAt: time.optional(),
  /** Answer from what the store had learned by this time. Default: now. */
  knownAt: time.optional(),
}

/** The moment at which `knownAt` was the present. */
export function momentAt(knownAt: Instant, present: Moment): Moment {
  const clock = Math.min(knownAt, present.clock)
  return { validAt: clock, knownAt, clock }
}

/** A half-open interval. */
export interface Period {
  from: Instant
  until: Instant
}
