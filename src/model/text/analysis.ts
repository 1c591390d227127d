import { stem } from 'porter2'
import { blankColours } from './colours.ts'
import { foldCase, plainForm } from './fold.ts'
import { PLAIN_FORMS } from './irregular.ts'
import { STOP_WORDS } from './stop-words.ts'

export interface Term {
  text: string
  stop: boolean
}

const LONGEST_TERM = 64

/** Caps the token cache, since a log can have millions of unique tokens. */
const MOST_REMEMBERED = 30_000
/** Longer tokens are not cached: a run of an unspaced script has a term for each character, and seldom recurs. */
const LONGEST_REMEMBERED = 24

/** Scripts that put no space between words, and Hangul, which puts none before a particle. */
const UNSPACED_SCRIPTS = ['Hani', 'Hira', 'Kana', 'Hang', 'Thai', 'Laoo', 'Khmr', 'Mymr']
const UNSPACED = `${UNSPACED_SCRIPTS.map((name) => `\\p{sc=${name}}`).join('')}ー`
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+`

/** A word, or words joined as in `OPS-77`, `jwt.ts` and `C++`; an unspaced run; or an emoji. */
const TOKEN = [
  String.raw`${LETTERS}(?:[\-_.:'’]${LETTERS})*(?:\+\+(?!\p{L})|#(?![\p{L}\p{N}]))?`,
  String.raw`[[${UNSPACED}]--\p{P}]+`,
  String.raw`\p{Extended_Pictographic}`,
].join('|')

/** The equivalent of `TOKEN` for ASCII text. `TOKEN` takes 10 ms to compile, so it is compiled only when needed. */
const ASCII_TOKEN = /[A-Za-z\d]+(?:[-_.:'’][A-Za-z\d]+)*(?:\+\+(?![A-Za-z])|#(?![A-Za-z\d]))?/g
const BEYOND_ASCII = /[^ -~\s‐-…]/
let anyToken: RegExp | undefined

const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'v')
const PLAIN_WORD = /^[A-Za-z][a-z]*$/
const NEGATED_AUXILIARY = /n['’]t$/i
const CLITIC = /['’](?:s|re|ve|ll|d|m)$/i
const JOINER = /[-_.:'’]/

/** Inside `getUserById`, `HTTPServer` and `postgres16`, but not `URLs` or a hash. */
const WORD_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u
const NUMBERED = /^(\p{L}{3,})(\d+)$/u

/**
 * The text analysis for both memories and queries. The stored index depends on it, so a change to its output needs a
 * migration that rebuilds the index.
 *
 * An analyser caches the tokens that it has seen. Create one for a batch and then discard it, so that the words of an
 * erased memory do not survive in a cache.
 */
export class Analyser {
  readonly #seen = new Map<string, readonly Term[]>()

  /** Every term of `text`, in order and with repeats. */
  terms(text: string): readonly Term[] {
    if (PLAIN_WORD.test(text)) return this.#termsOf(text)
    const terms: Term[] = []
    for (const token of tokensOf(plainForm(blankColours(text))))
      for (const term of this.#termsOf(token)) terms.push(term)
    return terms
  }

  /** The distinct terms of `text` without stop words, or all of them if it has only stop words. */
  keywords(text: string): string[] {
    if (text === '') return []
    const terms = this.terms(text)
    const telling = terms.filter(({ stop }) => !stop)
    return [...new Set((telling.length > 0 ? telling : terms).map((term) => term.text))]
  }

  #termsOf(token: string): readonly Term[] {
    let terms = this.#seen.get(token)
    if (!terms) {
      terms = PLAIN_WORD.test(token)
        ? [plainTerm(token.toLowerCase())]
        : STARTS_UNSPACED.test(token)
          ? unspacedTerms(token)
          : identifierTerms(token)
      if (this.#seen.size < MOST_REMEMBERED && token.length <= LONGEST_REMEMBERED)
        this.#seen.set(token, terms)
    }
    return terms
  }
}

function tokensOf(text: string): string[] {
  if (!BEYOND_ASCII.test(text)) return text.match(ASCII_TOKEN) ?? []
  anyToken ??= new RegExp(TOKEN, 'gv')
  return text.match(anyToken) ?? []
}

/** The whole identifier, so that an exact match ranks first, and each word in it. */
function identifierTerms(token: string): Term[] {
  if (NEGATED_AUXILIARY.test(token)) return [wordTerm('not')]
  const whole = token.replace(CLITIC, '')
  const parts = whole.split(JOINER)
  const terms = parts.flatMap((part) => {
    const words = NUMBERED.exec(part)?.slice(1) ?? part.split(WORD_BOUNDARY)
    return (words.length > 1 ? [part, ...words] : words).map(wordTerm)
  })
  if (parts.length > 1) terms.push({ text: clip(foldCase(whole)), stop: false })
  return terms
}

/** A fast path of `wordTerm` for a lower-case ASCII word. */
function plainTerm(word: string): Term {
  const folded = clip(word)
  return { text: stem(PLAIN_FORMS.get(folded) ?? folded), stop: STOP_WORDS.has(folded) }
}

function wordTerm(word: string): Term {
  const folded = clip(foldCase(word))
  // Written in capitals, IT, US and WHO are names.
  const acronym = word.length > 1 && word === word.toUpperCase()
  return {
    text: /^[a-z]+$/.test(folded) ? stem(PLAIN_FORMS.get(folded) ?? folded) : folded,
    stop: STOP_WORDS.has(folded) && !acronym,
  }
}

/**
 * Character bigrams. Unlike `Intl.Segmenter`, they are the same on every version of Node. A single character is a term
 * too where it can be a word: any Han character, and the first syllable of a Korean word.
 */
function unspacedTerms(run: string): Term[] {
  const characters = run.match(/\P{M}\p{M}{0,8}/gu) ?? []
  const texts: string[] = []
  characters.forEach((character, at) => {
    const next = characters[at + 1]
    const opensWord = at === 0 && (next === undefined || /\p{sc=Hang}/u.test(character))
    if (opensWord || /\p{sc=Hani}/u.test(character)) texts.push(character)
    if (next !== undefined) texts.push(character + next)
  })
  return texts.map((text) => ({ text, stop: false }))
}

function clip(term: string): string {
  return term.length > LONGEST_TERM ? term.slice(0, LONGEST_TERM).toWellFormed() : term
}
