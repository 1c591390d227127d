import type { ParsedResult } from 'chrono-node'
import { AsknownError } from '../../model/errors.ts'
import { anyOf } from '../../model/text/any-of.ts'
import { HOUR, type Instant, parseIso, toIso } from '../../model/time.ts'
import { offsetAt, UTC, type Zone } from '../../model/zone.ts'

const ALL_NUMBERS = /^(\d\d?)[/.-](\d\d?)[/.-](\d{2,4})\b/

/** Words relative to now. A date that only lacks its year is not relative, and is rejected as ambiguous. */
const RELATIVE = new RegExp(
  anyOf(
    /\b(?:now|today|tonight|yesterday|tomorrow|ago|last|next|this)\b/,
    /^in \S+ (?:minute|hour|day|week|month|year)s?$/,
    /^(?:on )?[a-z]+day$/,
  ),
  'i',
)

/** Ambiguous times: a period, a night (which spans two dates), or a weekday that could be past or future. */
const VAGUE =
  /\bthis (?:week|month|year|weekend)\b|\blast night\b|^(?:on )?(?:mon|tues|wednes|thurs|fri|satur|sun)day$/i

const LONGEST_TIME = 80

/**
 * ISO 8601 for a time as people write it: `4 March 2026`, `2026/03/04 9:30`. It is UTC unless it
 * says otherwise. One that could be either of two days is refused, never guessed.
 */
export async function readWrittenTime(written: string, field: string): Promise<string> {
  const text = written.trim()
  if (parseIso(text) !== undefined) return text
  const [, first, second] = ALL_NUMBERS.exec(text)?.map(Number) ?? []
  if (first && second && first !== second && Math.max(first, second) <= 12)
    throw unreadable(field, `either ${first} or ${second} could be the month.`)
  const date = await parseWhole(text, 'strict')
  if (!date?.start.isCertain('year') || !date.start.isCertain('day'))
    throw unreadable(field, 'it is not a real date with a year, a month and a day.')
  return fromMidnight(date)
}

/** Like `readWrittenTime`, but also accepts relative times in a time zone: `yesterday`, `3 days ago`. */
export async function readSpokenTime(
  spoken: string,
  field: string,
  now: Instant,
  zone: Zone = UTC,
): Promise<string> {
  const text = spoken.trim()
  if (!RELATIVE.test(text)) return readWrittenTime(text, field)
  const date = VAGUE.test(text)
    ? undefined
    : await parseWhole(text, 'casual', now, offsetAt(zone, now))
  if (!date) throw unreadable(field, 'it is not one time, as "last Monday" and "3 days ago" are.')
  return date.start.isCertain('weekday') ? fromMidnight(date) : toIso(date.start.date().getTime())
}

/** The parser reads a date without a time as noon. We want midnight. */
function fromMidnight({ start }: ParsedResult): string {
  const isNoon = !start.isCertain('hour') && start.get('hour') === 12
  return toIso(start.date().getTime() - (isNoon ? 12 * HOUR : 0))
}

async function parseWhole(
  text: string,
  parser: 'strict' | 'casual',
  now: Instant = Date.now(),
  timezone = 0,
): Promise<ParsedResult | undefined> {
  if (text.length >= LONGEST_TIME) return undefined
  const chrono = await import('chrono-node/en')
  const [date] = chrono[parser].parse(text, { instant: new Date(now), timezone })
  return date?.text === text && !date.end ? date : undefined
}

function unreadable(field: string, cause: string): AsknownError {
  const remedy = 'Write it as ISO 8601, such as 2026-03-04.'
  return new AsknownError('INVALID_INPUT', `${field}: ${cause} ${remedy}`)
}
