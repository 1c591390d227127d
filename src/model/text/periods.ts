import type { ParsedComponents, ParsedResult } from 'chrono-node'
import type { Instant, Period } from '../time.ts'
import { anyOf } from './any-of.ts'

/** The date parser is slow to load, so only a text with one of these words gets it. */
const MAY_NAME_A_DATE = new RegExp(
  anyOf(
    /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/,
    /day\b|\b(?:tonight|ago|last|past|this)/,
    /\d[-/]\d/,
  ),
  'i',
)

/** A date in a question is near its start or not what it is about. This bounds the parser's work. */
const LONGEST_READ = 1000

const BARE_YEAR = /\b(?:in|during|of) ((?:19|20)\d\d)\b/gi

/** What happened on a day is often told in the next few. */
const DAYS_TO_TELL = 3

/** The periods that English text names, in UTC. Relative ones count from `askedAt`. */
export async function periodsIn(whole: string, askedAt: Instant): Promise<Period[]> {
  const text = whole.slice(0, LONGEST_READ)
  const years = [...text.matchAll(BARE_YEAR)].map(([, year]) => ({
    from: Date.UTC(Number(year), 0),
    until: Date.UTC(Number(year) + 1, 0),
  }))
  if (!MAY_NAME_A_DATE.test(text)) return years
  const { casual } = await import('chrono-node/en')
  const dates = casual.parse(text, { instant: new Date(askedAt), timezone: 0 })
  const periods = dates.flatMap((date) => toPeriod(date, askedAt) ?? [])
  return periods.length > 0 ? periods : years
}

function toPeriod({ text, start, end }: ParsedResult, askedAt: Instant): Period | undefined {
  const first = spanOf(start, text, askedAt)
  const last = end ? spanOf(end, text, askedAt) : first
  if (!first || !last || /^now$/i.test(text)) return undefined
  const untilNow = /\b(?:past|the last)\b/i.test(text) && !start.isCertain('weekday')
  return {
    from: first.from,
    until: untilNow ? Math.max(askedAt, last.until) : last.until,
  }
}

/** The day, week, month or year that a date stands for, by how exactly it was given. */
function spanOf(date: ParsedComponents, text: string, askedAt: Instant): Period | undefined {
  const [year = 0, month = 1, day = 1] = (['year', 'month', 'day'] as const).map(
    (unit) => date.get(unit) ?? undefined,
  )
  // The parser takes the nearest March, but one asks a memory about the last.
  const isAhead =
    !date.isCertain('year') && date.isCertain('month') && Date.UTC(year, month - 1) > askedAt
  const at = (months: number, days: number): Instant =>
    Date.UTC(year - Number(isAhead), months - 1, days)

  if (/\bweeks?\b/i.test(text)) return { from: at(month, day - 6), until: at(month, day + 7) }
  if (/\byears?\b/i.test(text)) return { from: at(1, 1), until: at(13, 1) }
  const isDay = date.isCertain('day') || date.isCertain('weekday')
  if (isDay && !/\bmonths?\b/i.test(text))
    return { from: at(month, day), until: at(month, day + 1 + DAYS_TO_TELL) }
  return date.isCertain('month') ? { from: at(month, 1), until: at(month + 1, 1) } : undefined
}
