import type { Analyser } from '../text/analysis.ts'
import { foldCase, plainForm } from '../text/fold.ts'
import { classOf, type Language, languageOf } from '../text/language.ts'
import { isLight, isSmallTalk } from '../text/light-words.ts'
import { comparable, hashOf, symbolOf, UNSPACED, WORD } from './fingerprint.ts'
import { FIRST_PERSON, INTERCHANGEABLE, NEGATIONS, SECOND_PERSON } from './word-classes.ts'

/** The properties of a word, as bit flags. */
export const TRAITS = {
  /** A content word: neither a stop word nor a very common word. */
  telling: 1,
  /** One character of a script without spaces, which weighs half as much as a word. */
  character: 2,
  /** A number or a name. Replacing it makes a different statement. */
  exact: 4,
  negation: 8,
  firstPerson: 16,
  secondPerson: 32,
  opensClause: 64,
  /** A later part of a name, a path or a number. All the parts together weigh little more than one word. */
  continuesName: 128,
  /** Replacing the word may change the meaning, as with "off" for "on". */
  matters: 256,
} as const

const ENDS_SENTENCE = /[.!?]\S*\s|[\n。]/
const ENDS_CLAUSE = /[,;:]\S*\s|\s[-–—"(]|[—、]|["),]\s|^[,;:!?]$/
const ASKS = /^[^\n.!]*\?/
const IDENTIFIER =
  /(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.\w|(?<![\d.,])\d(?:[ -]?\d){5,30}|\b\d{1,5} [A-Z][a-z]{1,20} [A-Z][a-z]+/g
/** Not identifiers: a date, a number that starts with a year, or a round number. */
const NO_IDENTIFIER = /^(?:19|20)\d\d[ -]|000$/
const MOST_IDENTIFIERS = 100
const CAPITAL = /^\p{Lu}/u
const IS_CHARACTER = new RegExp(`[${UNSPACED}]`)

/** The words from `start` to before `end`. */
export interface WordSpan {
  start: number
  end: number
}

export interface WordedSentence extends WordSpan {
  asks: boolean
}

interface Word {
  key: number
  traits: number
  symbol: string
}

/** A text prepared for copy detection. It contains only hashes, and none of the words. */
export class Wording {
  /** For each word, the hash of its stem. */
  readonly keys: Int32Array
  readonly sentences: readonly WordedSentence[]
  readonly fingerprint: string
  readonly weight: number
  /** The hashes of its e-mail and street addresses, and of its numbers that are too long to recur by chance. */
  readonly identifiers: readonly number[]
  readonly #traits: Uint16Array
  #tellingKeys: ReadonlySet<number> | undefined

  constructor(
    words: readonly Word[],
    sentences: readonly WordedSentence[],
    identifiers: readonly number[],
  ) {
    this.identifiers = identifiers
    this.keys = new Int32Array(words.map(({ key }) => key))
    this.#traits = new Uint16Array(words.map(({ traits }) => traits))
    this.fingerprint = words.map(({ symbol }) => symbol).join('')
    this.sentences = sentences
    this.weight = this.weightOf(this.placesAfter(-1))
  }

  /** The keys of the content words. Lazy, since only a new text needs them. */
  get tellingKeys(): ReadonlySet<number> {
    this.#tellingKeys ??= new Set(this.keys.filter((_, at) => this.weightAt(at) > 0))
    return this.#tellingKeys
  }

  is(trait: keyof typeof TRAITS, at: number): boolean {
    return ((this.#traits[at] ?? 0) & TRAITS[trait]) !== 0
  }

  has(trait: keyof typeof TRAITS, span: WordSpan): boolean {
    return placesIn(span).some((at) => this.is(trait, at))
  }

  /** How informative a word is, from 0 to 1. */
  weightAt(at: number): number {
    const traits = this.#traits[at] ?? 0
    if (!(traits & TRAITS.telling)) return 0
    if (traits & TRAITS.character) return 0.5
    return traits & TRAITS.continuesName ? 0.25 : 1
  }

  weightOf(places: readonly number[]): number {
    return places.reduce((sum, at) => sum + this.weightAt(at), 0)
  }

  placesAfter(place: number): number[] {
    return placesIn({ start: place + 1, end: this.keys.length })
  }

  clausesOf({ start, end }: WordSpan): WordSpan[] {
    const starts = placesIn({ start, end }).filter(
      (at) => at === start || this.is('opensClause', at),
    )
    return starts.map((first, at) => ({ start: first, end: starts[at + 1] ?? end }))
  }
}

/** A memory with which writes are compared. */
export interface ComparedMemory {
  id: string
  speaker: string | null | undefined
  wording: Wording
}

export function placesIn({ start, end }: WordSpan): number[] {
  const places: number[] = []
  for (let at = start; at < end; at++) places.push(at)
  return places
}

/** The returned function caches the words that it has seen, so discard it after a batch. */
export function wordingReader(analyser: Analyser): (text: string) => Wording {
  const known = new Map<string, Word>()
  const wordOf = (spelled: string, language: Language): Word => {
    const word = known.get(language + spelled) ?? toWord(spelled, language, analyser)
    known.set(language + spelled, word)
    return word
  }
  return (given) => {
    const text = comparable(given)
    const language = languageOf(given)
    const words: Word[] = []
    const sentences: WordedSentence[] = []
    let [start, read, last] = [0, 0, '']
    const endSentence = (gap: string): void => {
      if (words.length > start) sentences.push({ start, end: words.length, asks: ASKS.test(gap) })
      start = words.length
    }
    for (const { 0: spelled, index } of text.matchAll(WORD)) {
      const gap = text.slice(read, index)
      if (gap !== ' ' && ENDS_SENTENCE.test(gap)) endSentence(gap)
      const isFirst = words.length === start
      const opens = isFirst || last === 'that' || (gap !== ' ' && ENDS_CLAUSE.test(gap))
      const word = wordOf(spelled, language)
      const continues =
        !opens &&
        (gap === ' '
          ? CAPITAL.test(last) && CAPITAL.test(spelled) && words.length > start + 1
          : !/[\s'’]/.test(gap))
      const place = (opens ? TRAITS.opensClause : 0) | (continues ? TRAITS.continuesName : 0)
      words.push(place ? { ...word, traits: word.traits | place } : word)
      read = index + spelled.length
      last = spelled
    }
    endSentence(text.slice(read))
    return new Wording(words, sentences, identifiersIn(text))
  }
}

function toWord(spelled: string, language: Language, analyser: Analyser): Word {
  const lower = spelled.toLowerCase()
  const isCharacter = IS_CHARACTER.test(spelled)
  const [{ text: stem = lower, stop = false } = {}] = isCharacter ? [] : analyser.terms(lower)
  const matters = [FIRST_PERSON, SECOND_PERSON, INTERCHANGEABLE].every((words) => !words.has(lower))
  const isOthersStop =
    language !== 'english' &&
    !isCharacter &&
    classOf(foldCase(plainForm(spelled)), language) === 'stop'
  // In a language with no stop list, words of one or two letters are treated as stop words.
  const isCommon =
    stop || isOthersStop || isLight(stem) || isSmallTalk(stem) || /^\p{L}?\p{Ll}$/u.test(spelled)
  const is = {
    telling: matters && !isCommon && !NEGATIONS.has(lower),
    matters,
    character: isCharacter,
    exact: !stop && (lower !== spelled || /\d/.test(spelled)),
    negation: NEGATIONS.has(lower),
    firstPerson: FIRST_PERSON.has(lower),
    secondPerson: SECOND_PERSON.has(lower),
    opensClause: false,
    continuesName: false,
  } satisfies Record<keyof typeof TRAITS, boolean>
  const traits = Object.entries(TRAITS).reduce(
    (bits, [name, bit]) => (is[name as keyof typeof TRAITS] ? bits | bit : bits),
    0,
  )
  return { key: hashOf(stem), traits, symbol: symbolOf(spelled) }
}

function identifiersIn(text: string): number[] {
  return (text.match(IDENTIFIER) ?? [])
    .filter((one) => !NO_IDENTIFIER.test(one))
    .slice(0, MOST_IDENTIFIERS)
    .map((one) => hashOf(one.toLowerCase().replace(/[ -]/g, '')))
}
