import * as z from 'zod'
import { DAY, type Instant, parseIso, toIso } from './time.ts'

/** A time zone: an IANA name, `local` for the machine's, or minutes east of UTC. */
export type Zone = string | number

export const UTC: Zone = 0
export const MACHINE_ZONE = 'local'

export const MINUTE = 60_000

const OFFSET = /([+-])(\d\d)(?::?(\d\d))?$/
const WITH_OFFSET = /[T ]\d\d:\d\d[\d:. ]*[+-]/i

/** Cached, since creating a formatter takes far longer than using it. */
const formats = new Map<string, Intl.DateTimeFormat>()

function formatIn(timeZone: string): Intl.DateTimeFormat {
  const name = timeZone.toLowerCase()
  const format =
    formats.get(name) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
  formats.set(name, format)
  return format
}

function minutesIn(text: string): number {
  const [, sign, hours = 0, minutes = 0] = OFFSET.exec(text) ?? []
  return (sign === '-' ? -1 : 1) * (60 * Number(hours) + Number(minutes)) || 0
}

/** Minutes east of UTC. */
export const utcOffset = z.int().min(-1439).max(1439)

const ZONE_EXPECTED = 'must be a time zone such as Europe/Paris, an offset such as -07:00, or local'

export const timeZone = z.string().transform((given, context): Zone => {
  if (/^[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?$/.test(given)) return minutesIn(given)
  try {
    if (given !== MACHINE_ZONE) formatIn(given)
    return given
  } catch {
    context.issues.push({ code: 'custom', message: ZONE_EXPECTED, input: given })
    return z.NEVER
  }
})

/** Minutes east of UTC. */
export function offsetAt(zone: Zone, instant: Instant): number {
  if (typeof zone === 'number') return zone
  if (zone === MACHINE_ZONE) return Math.round(-new Date(instant).getTimezoneOffset()) || 0
  return minutesIn(
    formatIn(zone)
      .format(instant)
      .replace(/(\d\d:\d\d):\d\d$/, '$1'),
  )
}

/** The UTC offset in a time string. `Z` and `+00:00` count as no offset, since programs write them in any time zone. */
export function offsetGivenIn(time: unknown): number | undefined {
  const hasOffset =
    typeof time === 'string' && WITH_OFFSET.test(time) && parseIso(time) !== undefined
  return (hasOffset && minutesIn(time)) || undefined
}

/** Wraps a schema so that `utcOffset` defaults to the offset written in the time `field`. */
export function keepingOffsetOf<Input extends z.ZodType>(
  field: string,
  input: Input,
): z.ZodType<z.output<Input>, z.input<Input>> {
  return z.preprocess((given: z.input<Input>) => {
    const fields: Record<string, unknown> = Object(given)
    const offset = fields.utcOffset ?? offsetGivenIn(fields[field])
    return offset === undefined ? given : { ...fields, utcOffset: offset }
  }, input)
}

/** A date with no time is stored as midnight UTC, and means the same day in every time zone. */
export function isBareDate(instant: Instant): boolean {
  return instant % DAY === 0
}

/** The UTC offset that determines a memory's date for a reader in `zone`. */
export function offsetOf(
  { observedAt, utcOffset }: { observedAt: Instant; utcOffset?: number | undefined },
  zone: Zone,
): number {
  return utcOffset ?? (isBareDate(observedAt) ? 0 : offsetAt(zone, observedAt))
}

/** The local time in `zone` at an instant, represented as if it were UTC. */
export function wallClock(instant: Instant, zone: Zone): Instant {
  return instant + offsetAt(zone, instant) * MINUTE
}

/** The inverse of `wallClock`. */
export function fromWallClock(shown: Instant, zone: Zone): Instant {
  return shown - offsetAt(zone, shown - offsetAt(zone, shown) * MINUTE) * MINUTE
}

/** The local date of `observedAt`, as YYYY-MM-DD. */
export function dayOf({
  observedAt,
  utcOffset = 0,
}: {
  observedAt: string
  utcOffset?: number | undefined
}): string {
  return toIso(wallClock(Date.parse(observedAt), utcOffset)).slice(0, 10)
}

/** ISO 8601 as a clock at that offset shows it, such as `2026-03-04T19:00:00.000-08:00`. */
export function toLocalIso(instant: Instant, offset = 0): string {
  if (offset === 0) return toIso(instant)
  const hoursAndMinutes = toIso(Math.abs(offset) * MINUTE).slice(11, 16)
  return toIso(wallClock(instant, offset)).replace('Z', (offset < 0 ? '-' : '+') + hoursAndMinutes)
}
