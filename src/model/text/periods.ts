import type { Chrono, ParsedComponents, ParsedResult } from 'chrono-node'
import { DAY, type Instant, type Period } from '../time.ts'
import { anyOf } from './any-of.ts'
import { SEASON, seasonOf } from './seasons.ts'

const MONTH = /(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}/.source
const WEEKDAY = /(?:mon|tues|wednes|thurs|fri|satur|sun)day/.source
const UNIT = /(?:day|week|month|year)s?/.source
const ORDINAL = /\d\d?(?:st|nd|rd|th)?/.source
const YEAR = /(?:19|20)\d\d/.source

/** The phrases with which a memory says when something happened. Only these are passed to the date parser. */
const TELLING = new RegExp(
  `\\b${anyOf(
    SEASON,
    /yesterday|today|tonight|tomorrow|last night|\d{4}-\d\d-\d\d/,
    `(?:last|next|this|on) (?:${UNIT}|weekend|${WEEKDAY})`,
    `(?:an?|a few|a couple of|\\d\\d?|one|two|three|four|five|six|seven|eight|nine|ten) ${UNIT} ago`,
    `(?:${ORDINAL} (?:of )?${MONTH}|${MONTH} ${ORDINAL})(?:,? ${YEAR})?`,
    `(?:in|since|last|next|this) ${MONTH}(?: ${ORDINAL})?(?:,? ${YEAR})?`,
    `${MONTH} ${YEAR}|(?:in|since) ${YEAR}`,
  )}\\b`,
  'gi',
)

/** A query that matches this is passed to the date parser whole. */
const MAY_NAME_A_DATE = new RegExp(
  anyOf(`\\b${MONTH}|${YEAR}`, /day\b|\b(?:tonight|ago|last|past|this|next)/, /\d[-/]\d/),
  'i',
)

/** Bounds the parser's work. A date that matters to a question is near its start. */
const LONGEST_QUESTION = 1000
const MOST_TOLD = 4

const SEASONS = new RegExp(`\\b${SEASON}\\b`, 'gi')
const BARE_YEAR = new RegExp(`(?<=\\b(?:in|during|of|since|before|after) )${YEAR}\\b`, 'gi')

/** The parser recognises a range by "to", so "and" is replaced with "to ", which keeps all offsets. */
const BETWEEN = /\b(between [^.?!]{1,30}? )and\b/gi

/** A word before a date that makes it an open-ended range. "The week before 3 May" is not open-ended. */
const OPENING = /(?<!(?:day|week|weekend|month|night)s? )\b(since|before|after) (?:the )?$/i

/** A period, and the words that name it. */
export interface NamedPeriod extends Period {
  words: string
}

/** Reads the periods that English text names, in UTC. Relative ones count from `now`. */
export type PeriodReader = (text: string, now: Instant) => NamedPeriod[]

/** The parser is slow to load, so it is loaded for the first text that needs it. */
let parser: Promise<Chrono> | undefined

/** Every call awaits the same promise, so calls resume in order and no write overtakes another. */
async function parserIf(isNeeded: boolean): Promise<Chrono | undefined> {
  if (isNeeded) parser ??= import('chrono-node/en').then(({ casual }) => casual)
  return await parser
}

export async function periodsAskedFor(question: string, now: Instant): Promise<NamedPeriod[]> {
  const text = question.slice(0, LONGEST_QUESTION)
  const chrono = MAY_NAME_A_DATE.test(text) && (await parserIf(true))
  return chrono ? periodsIn(chrono, text, now).map((period) => opened(period, text, now)) : []
}

/** Whether a text has one of the usual phrases for a time. It is far cheaper than the parser's first use. */
export function tellsOfTime(text: string): boolean {
  return text.search(TELLING) >= 0
}

function opened(period: NamedPeriod, text: string, now: Instant): NamedPeriod {
  const { words, from, until } = period
  const [, side] = OPENING.exec(text.slice(0, text.indexOf(words))) ?? []
  const open = {
    since: { from, until: Math.max(until, now + DAY) },
    after: { from: until, until: Math.max(until, now) + DAY },
    before: { from: 0, until: from },
  }[side?.toLowerCase() ?? '']
  return open ? { words: `${side} ${words}`, ...open } : period
}

/** A reader for the periods that these texts mention. It caches phrases, so discard it after the batch. */
export async function periodReaderFor(texts: readonly string[]): Promise<PeriodReader> {
  const chrono = await parserIf(texts.some(tellsOfTime))
  const seen = new Map<string, NamedPeriod[]>()
  return (text, now) =>
    (text.match(TELLING) ?? []).slice(0, MOST_TOLD).flatMap((phrase) => {
      const key = `${Math.floor(now / DAY)} ${phrase}`
      if (chrono && !seen.has(key)) seen.set(key, periodsIn(chrono, phrase, now))
      return seen.get(key) ?? []
    })
}

function periodsIn(chrono: Chrono, text: string, now: Instant): NamedPeriod[] {
  const dates = chrono.parse(text.replace(BETWEEN, '$1to '), {
    instant: new Date(now),
    timezone: 0,
  })
  const periods = dates.flatMap((date) => toPeriod(date, text, now) ?? [])
  periods.push(...(text.match(SEASONS) ?? []).map((words) => ({ words, ...seasonOf(words, now) })))
  if (periods.length > 0) return periods
  return (text.match(BARE_YEAR) ?? []).map((year) => ({
    words: year,
    from: Date.UTC(Number(year), 0),
    until: Date.UTC(Number(year) + 1, 0),
  }))
}

function toPeriod(date: ParsedResult, whole: string, now: Instant): NamedPeriod | undefined {
  const { index, start, end } = date
  const text = whole.slice(index, index + date.text.length)
  const phrase = whole.slice(0, index).slice(-'the last '.length) + text
  const first = spanOf(start, phrase, now)
  const last = end ? spanOf(end, phrase, now) : first
  if (!first || !last || /^now$/i.test(text)) return undefined
  const untilNow = /\b(?:past|the last)\b/i.test(phrase) && !start.isCertain('weekday')
  return { words: text, from: first.from, until: untilNow ? Math.max(now, last.until) : last.until }
}

/** The day, week, month or year that a date stands for, by how exactly it was given. */
function spanOf(date: ParsedComponents, phrase: string, now: Instant): Period | undefined {
  const [year = 0, month = 1, day = 1] = (['year', 'month', 'day'] as const).map(
    (unit) => date.get(unit) ?? undefined,
  )
  // The parser picks the nearest March, but a memory means the previous March unless it says otherwise.
  const isGuessed = !date.isCertain('year') && date.isCertain('month') && !/\bnext\b/i.test(phrase)
  const mustBeOver = /\blast\b/i.test(phrase) && !date.isCertain('day')
  const yearsBack = Number(isGuessed && Date.UTC(year, mustBeOver ? month : month - 1) > now)
  const at = (months: number, days: number): Instant => Date.UTC(year - yearsBack, months - 1, days)

  if (/\bweekend\b/i.test(phrase) && date.isCertain('weekday')) {
    const saturday = day - Number(date.get('weekday') === 0)
    return { from: at(month, saturday), until: at(month, saturday + 2) }
  }
  if (/\bweeks?\b/i.test(phrase)) return { from: at(month, day - 6), until: at(month, day + 7) }
  if (/\byears?\b/i.test(phrase)) return { from: at(1, 1), until: at(13, 1) }
  const isDay = date.isCertain('day') || date.isCertain('weekday')
  if (isDay && !/\bmonths?\b/i.test(phrase))
    return { from: at(month, day), until: at(month, day + 1) }
  return date.isCertain('month') ? { from: at(month, 1), until: at(month + 1, 1) } : undefined
}
