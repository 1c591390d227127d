import { stem } from 'porter2'
import { unique } from '../collections.ts'
import type { Topic } from '../memory/topics.ts'
import { Analyser } from '../text/analysis.ts'
import { classOf, languageOf } from '../text/language.ts'
import { isLight } from '../text/light-words.ts'

const stems = (words: string): string[] => words.split(/\s+/).map(stem)

/** Words that belong to the request to forget, and not to its subject. */
const ASKING = new Set(
  stems(
    'forget told said mentioned user customer everything information info details fact regarding im ive',
  ),
)

/** A subject that has only these words is a whole topic. */
const TOPIC_WORDS: [Topic, string[]][] = [
  ['health', stems('health medical')],
  ['diet', stems('diet dietary eat')],
  ['household', stems('family household')],
  ['work', stems('work job employer employment occupation career')],
  ['home', stems('home address live location city town residence')],
  ['contact', stems('contact')],
]

/** Values that people give without naming their kind, as in "text me on 07700 900123". */
const SHAPES: [RegExp, string[]][] = [
  [
    /(?<![\w#-]|\b(?:order|invoice|account|ref\w*|tracking)\b[^\d,.;]{0,12})(?:(?:\+|\(?0)(?:\d[ ()-]{0,2}){8,13}\d|\(?\d{3}\)?[ -]\d{3}-\d{4})\b/i,
    stems('phone telephone mobile cell number'),
  ],
  [/\w@(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?![\w:-]|\.\w)/i, stems('email mail address')],
]

/** Beside a more exact word, these count for little: "peanut allergy" is about peanuts. */
const GENERAL = new Set([
  ...TOPIC_WORDS.flatMap(([, words]) => words),
  ...stems(`allergy allergic intolerance diagnosis diagnosed condition illness disease problem issue situation
    status news plan preference requirement restriction history name number treatment medication`),
])
const GENERAL_WEIGHT = 0.4

/** The share of a subject's words that a text must contain. One of two is too little, and two of three is enough. */
const SHARE = 0.6

/** What somebody wants forgotten, in their words or a model's. */
export class Subject {
  /** The topics that the subject names as a whole, as in "my health". */
  readonly topics: readonly Topic[]
  /** The terms of each of the things that it lists. */
  readonly #parts: readonly string[][]
  readonly #analyser = new Analyser()

  constructor(words: string) {
    const isTelling = (term: string): boolean =>
      !ASKING.has(term) && (GENERAL.has(term) || !isLight(term))
    this.#parts = words
      .split(/[,;]|\b(?:and|or)\b/i)
      .map((part) => unique(this.#termsOf(part).filter(isTelling)))
      .filter(({ length }) => length > 0)
    this.topics = TOPIC_WORDS.flatMap(([topic, own]) =>
      this.#parts.some((terms) => terms.every((term) => own.includes(term))) ? topic : [],
    )
  }

  get isEmpty(): boolean {
    return this.#parts.length === 0
  }

  /**
   * Whether a text is about the subject. Whole-topic words are too common to match: "it does not
   * work" is not about a job.
   */
  isIn(text: string): boolean {
    const shown = SHAPES.flatMap(([shape, names]) => (shape.test(text) ? names : []))
    const held = [...this.#termsOf(text), ...shown]
    const weightOf = (terms: readonly string[]): number =>
      terms.reduce((sum, term) => sum + (GENERAL.has(term) ? GENERAL_WEIGHT : 1), 0)
    return this.#parts
      .filter((terms) => !TOPIC_WORDS.some(([, own]) => terms.every((term) => own.includes(term))))
      .some(
        (terms) =>
          weightOf(terms.filter((term) => held.some((other) => areKin(term, other)))) >
          SHARE * weightOf(terms),
      )
  }

  /** Whether a text has any one of the subject's specific words. */
  touches(text: string): boolean {
    const held = this.#termsOf(text)
    return this.#parts
      .flat()
      .some((term) => !GENERAL.has(term) && held.some((other) => areKin(term, other)))
  }

  #termsOf(text: string): string[] {
    const language = languageOf(text)
    return this.#analyser
      .terms(text)
      .flatMap(({ text, stop }) =>
        stop || classOf(text, language) === 'stop' || POSSESSIVES.has(text) ? [] : text,
      )
  }
}

/** "My" in other languages. A subject of two words is too short for language detection. */
const POSSESSIVES = new Set(stems('mi mis mon ma mes mein meine meinen meu minha mio mia mijn'))

/** Stems that differ only in their last two letters: "pregnant" and "pregnancy", and not "diary" and "dialysis". */
function areKin(a: string, b: string): boolean {
  const shared = Math.max(a.length, b.length) - 2
  return a === b || (shared >= 5 && a.slice(0, shared) === b.slice(0, shared))
}
