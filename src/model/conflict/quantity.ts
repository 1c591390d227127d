import { anyOf } from '../text/any-of.ts'

/** A number, version, time of day or weekday, normalised so that different spellings compare equal. */
export interface Quantity {
  /** What it measures, or '' if the spelling does not say. */
  unit: string
  amount: string
}

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(
  ' ',
)
const MAY_BE_ONE = new RegExp(anyOf(/\d|days?$/, ...NUMBER_WORDS.map((word) => `^${word}$`)))
const WEEKDAY = /^(mon|tues|wednes|thurs|fri|satur|sun)days?$/
const CLOCK = /^(\d\d?)(?::(\d\d))?(am|pm)$|^(\d\d?):(\d\d)$/
const NUMBER = /^[v$€£]?(\d[\d,]*(?:\.\d+)*)(%|[a-z]{0,7})$/

const DAY = 86_400
const UNITS: readonly [RegExp, string, number][] = [
  [/^(?:ms|milliseconds?)$/, 'time', 0.001],
  [/^(?:s|secs?|seconds?)$/, 'time', 1],
  [/^(?:mins?|minutes?)$/, 'time', 60],
  [/^(?:h|hrs?|hours?)$/, 'time', 3600],
  [/^(?:d|days?)$/, 'time', DAY],
  [/^weeks?$/, 'time', 7 * DAY],
  [/^months?$/, 'time', 30 * DAY],
  [/^years?$/, 'time', 360 * DAY],
  [/^ki?b$/, 'size', 1],
  [/^m(?:i|i?b)$/, 'size', 1024],
  [/^g(?:i|i?b)$/, 'size', 1024 ** 2],
  [/^(?:%|percent)$/, 'share', 1],
]

export function isUnit(word: string): boolean {
  return UNITS.some(([spelling]) => spelling.test(word))
}

/** Parses a lower-case word as a quantity. The next word may be its unit. */
export function quantityOf(word: string, next: string): Quantity | undefined {
  if (!MAY_BE_ONE.test(word)) return undefined
  const [, weekday] = WEEKDAY.exec(word) ?? []
  if (weekday) return { unit: 'weekday', amount: weekday }
  const clock = CLOCK.exec(/^[ap]m$/.test(next) ? word + next : word)
  if (clock) {
    const [, hour = clock[4], minute = clock[5] ?? '00', half] = clock
    const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour)
    return { unit: 'clock', amount: `${hours}:${minute}` }
  }
  const spelled = NUMBER_WORDS.indexOf(word)
  const [, digits, suffix] = NUMBER.exec(spelled < 0 ? word : String(spelled)) ?? []
  if (digits === undefined) return undefined
  const amount = digits.replaceAll(',', '')
  const [, unit, scale] = UNITS.find(([spelling]) => spelling.test(suffix || next)) ?? []
  return unit && scale ? { unit, amount: String(Number(amount) * scale) } : { unit: '', amount }
}

/** A version agrees with a more exact one, as 8 does with 8.0.36. */
export function agree(a: Quantity, b: Quantity): boolean {
  const refines = (fine: string, rough: string): boolean => `${fine}.`.startsWith(`${rough}.`)
  return a.unit === b.unit && (refines(a.amount, b.amount) || refines(b.amount, a.amount))
}
