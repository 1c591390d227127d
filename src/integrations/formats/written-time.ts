import { AsknownError } from '../../model/errors.ts'
import { HOUR, parseIso, toIso } from '../../model/time.ts'

const ALL_NUMBERS = /^(\d\d?)[/.-](\d\d?)[/.-](\d{2,4})\b/

/**
 * ISO 8601 for a time as people write it: `4 March 2026`, `2026/03/04 9:30`. It is UTC unless it
 * says otherwise. One that could be either of two days is refused, never guessed.
 */
export async function readWrittenTime(written: string, field: string): Promise<string> {
  const text = written.trim()
  if (parseIso(text) !== undefined) return text
  const [, first, second] = ALL_NUMBERS.exec(text)?.map(Number) ?? []
  if (first && second && first !== second && Math.max(first, second) <= 12) {
    const cause = `${field}: either ${first} or ${second} could be the month.`
    throw new AsknownError('INVALID_INPUT', `${cause} Write it as ISO 8601, such as 2026-03-04.`)
  }
  const { strict } = await import('chrono-node/en')
  const [date] = text.length < 80 ? strict.parse(text, { timezone: 0 }) : []
  const whole = date?.text === text && date.start.isCertain('year') && date.start.isCertain('day')
  if (!date || !whole || date.end) {
    const cause = `${field}: it is not a real date with a year, a month and a day.`
    throw new AsknownError('INVALID_INPUT', `${cause} Write it as ISO 8601, such as 2026-03-04.`)
  }
  // The parser takes a bare date for noon.
  return toIso(date.start.date().getTime() - (date.start.isCertain('hour') ? 0 : 12 * HOUR))
}
