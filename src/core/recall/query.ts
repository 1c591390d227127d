import { Analyser } from '../../model/text/analysis.ts'
import { FILLER, isLight } from '../../model/text/light-words.ts'
import { periodsAskedFor } from '../../model/text/periods.ts'
import type { Instant, Period } from '../../model/time.ts'
import { WEIGHTS } from './weights.ts'

const ASKS_WHEN =
  /^\W*(?:when|since when|how long|(?:in |on )?wh(?:at|ich) (?:year|month|da(?:y|te)))\b/i

/** A word with a capital that no sentence calls for, or an identifier such as `user_id` or `k8s`. */
const NAME =
  /(?<=[\p{L}\p{N},] |\p{L})\p{Lu}[\p{L}\p{N}]*|(?<![\p{L}\p{N}])\p{L}+(?:[\d_]|\.\p{L})[\w.]*/gu

export interface Word {
  term: string
  weight: number
  /** It says little about the subject: any question might have it, or it is part of a date. */
  isMinor?: boolean
  isName?: boolean
  /** It adds to a memory that another word has found, and finds none by itself. */
  isFiller?: boolean
  /** Filler can also name a subject, as "go" and "make" do. This word finds its memories if they are few. */
  findsIfRare?: boolean
}

/** A query has no syntax: it is its words, and the periods that they name. */
export interface Query {
  words: Word[]
  /** The terms of its words. */
  terms: string[]
  periods: Period[]
  /** Whether it names a period and no subject, as "what happened last week?" does. */
  isOnlyPeriod: boolean
  asksWhen: boolean
  /** Whether it is a prompt, for which nobody asked to recall anything. */
  isUnasked: boolean
}

export async function readQuery(
  text: string,
  askedAt: Instant,
  { unasked = false } = {},
): Promise<Query> {
  const analyser = new Analyser()
  const terms = analyser.keywords(text)
  const periods = await periodsAskedFor(text, askedAt)
  const inDates = new Set(periods.flatMap(({ words }) => analyser.keywords(words)))
  const hasSubstance = terms.some((term) => !FILLER.has(term))
  const names = new Set(analyser.keywords(text.match(NAME)?.join(' ') ?? ''))
  const words = terms.map((term) => ({
    term,
    weight: isLight(term) ? WEIGHTS.lightWord : 1,
    isMinor: isLight(term) || inDates.has(term),
    isFiller: hasSubstance && FILLER.has(term) && !names.has(term),
    findsIfRare: !unasked && !inDates.has(term),
    isName: names.has(term),
  }))
  return {
    words,
    terms,
    periods,
    isOnlyPeriod: periods.length > 0 && words.every(({ isMinor }) => isMinor),
    asksWhen: ASKS_WHEN.test(text),
    isUnasked: unasked,
  }
}
