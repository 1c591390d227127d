import type { Instant, Period } from '../time.ts'
import { anyOf } from './any-of.ts'

/** The zero-based first month of each season or quarter. Seasons are those of the northern hemisphere. */
const FIRST_MONTHS: Record<string, number> = {
  spring: 2,
  summer: 5,
  autumn: 8,
  fall: 8,
  winter: 11,
  q1: 0,
  q2: 3,
  q3: 6,
  q4: 9,
}
const MONTHS = 3

const NAME = anyOf(...Object.keys(FIRST_MONTHS))

/** A season or a quarter, which the date parser does not know. "In Spring" may be a framework. */
export const SEASON = anyOf(
  `(?:last|this|next) ${NAME}(?! (?:of )?\\d)`,
  `${NAME} (?:of )?(?:19|20)\\d\\d`,
)

/** The period of a phrase that `SEASON` matches. */
export function seasonOf(phrase: string, now: Instant): Period {
  const [first = '', ...rest] = phrase.toLowerCase().split(' ')
  const last = rest.at(-1) ?? ''
  const month = FIRST_MONTHS[first] ?? FIRST_MONTHS[last] ?? 0
  const inYear = (year: number): Period => ({
    from: Date.UTC(year, month),
    until: Date.UTC(year, month + MONTHS),
  })
  if (first in FIRST_MONTHS) return inYear(Number(last))
  const year = new Date(now).getUTCFullYear()
  const near = [-2, -1, 0, 1].map((offset) => inYear(year + offset))
  const chosen = {
    last: near.findLast(({ until }) => until <= now),
    this: near.find(({ from, until }) => from <= now && now < until),
    next: near.find(({ from }) => from > now),
  }[first]
  return chosen ?? inYear(year)
}
