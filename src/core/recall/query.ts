import { groupBy, keyBy } from '../../model/collections.ts'
import { Analyser } from '../../model/text/analysis.ts'
import { guessLanguage } from '../../model/text/language.ts'
import { periodsAskedFor, tellsOfTime } from '../../model/text/periods.ts'
import { tellingParts } from '../../model/text/telling-parts.ts'
import { formReader, hasForms } from '../../model/text/word-forms.ts'
import type { Instant, Period } from '../../model/time.ts'
import { UTC, wallClock, type Zone } from '../../model/zone.ts'
import { type QueryReading, type QueryWord, wordsOf } from './words.ts'

const ASKS_WHEN =
  /^\W*(?:when|since when|how long|(?:in |on )?wh(?:at|ich) (?:year|month|da(?:y|te)))\b/i

const ASKS_WHAT_WAS = /^\W*what (?:did|was|were|ha(?:ve|s|ppened))\b/i

/** A query has no syntax: it is its words, and the periods that they name. */
export interface Query {
  words: QueryWord[]
  /** For a long text, the words of each informative sentence or line. Otherwise all the words are one part. */
  parts: QueryWord[][]
  /** The terms of its words. */
  terms: string[]
  /** In the wall-clock time of `zone`. */
  periods: Period[]
  zone: Zone
  /** Whether it names a period and no subject, as "what happened last week?" does. */
  isOnlyPeriod: boolean
  asksWhen: boolean
  asksWhatWas: boolean
  /** Whether the query is a prompt, rather than an explicit request to recall. */
  isUnasked: boolean
  /** Undefined for a few keywords that may be of any language. */
  isEnglish: boolean | undefined
}

/** How many words are also searched for by their three-letter pieces. */
const MOST_IN_PIECES = 20

export async function readQuery(
  text: string,
  askedAt: Instant,
  { unasked = false, zone = UTC }: { unasked?: boolean; zone?: Zone } = {},
): Promise<Query> {
  const telling = tellingParts(text)
  // In an explicit query any word may matter, so the whole text is searched too.
  const texts = unasked || telling.length < 2 ? telling : [...telling, text]
  const languages = texts.map((one) => ({ text: one, ...guessLanguage(one) }))
  const [{ text: first = '', language = 'english' } = {}] = languages
  const isForeign = languages.some(({ isSure }) => isSure)
  const analyser = new Analyser()
  const periods =
    unasked && !tellsOfTime(first)
      ? []
      : await periodsAskedFor(unasked ? first : text, wallClock(askedAt, zone))
  const reading: QueryReading = {
    analyser,
    readForms: await formReader(languages.some((one) => hasForms(one.text, one.language))),
    subjectWordsOf: isForeign
      ? (await import('../../model/text/common-words.ts')).subjectWordsOf
      : undefined,
    inDates: new Set(periods.flatMap(({ words }) => analyser.keywords(words))),
    unasked,
  }
  const parts = languages.map((one) => wordsOf(one, reading))
  const words = [...groupBy(parts.flat(), ({ term }) => term).values()].map(([word], at) =>
    at < MOST_IN_PIECES || !word.forms
      ? word
      : { ...word, forms: { ...word.forms, pieces: [], core: [] } },
  )
  const byTerm = keyBy(words, ({ term }) => term)
  return {
    words,
    parts: parts
      .slice(0, telling.length)
      .map((part) => part.flatMap(({ term }) => byTerm.get(term) ?? [])),
    terms: [...byTerm.keys()],
    periods,
    zone,
    isOnlyPeriod: periods.length > 0 && words.every(({ isMinor }) => isMinor),
    asksWhen: ASKS_WHEN.test(first),
    asksWhatWas: ASKS_WHAT_WAS.test(first),
    isUnasked: unasked,
    isEnglish:
      language === 'english' && (analyser.terms(first).some(({ stop }) => stop) || undefined),
  }
}
