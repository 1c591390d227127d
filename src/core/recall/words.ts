import { unique } from '../../model/collections.ts'
import type { Analyser } from '../../model/text/analysis.ts'
import { isAscii } from '../../model/text/ascii.ts'
import { foldCase, plainForm } from '../../model/text/fold.ts'
import { classOf, type Language } from '../../model/text/language.ts'
import { FILLER, isLight } from '../../model/text/light-words.ts'
import { type FormReader, piecesOf } from '../../model/text/word-forms.ts'
import { WEIGHTS } from './weights.ts'

/** A capitalised word that does not start a sentence, or an identifier such as `user_id` or `k8s`. */
const NAME =
  /(?<=[\p{L}\p{N},] |\p{L})\p{Lu}[\p{L}\p{N}]*|(?<![\p{L}\p{N}])\p{L}+(?:[\d_]|\.\p{L})[\w.]*/gu

/** The terms by which a word is found in memories that are not English. */
export interface Forms {
  stem: string
  pieces: string[]
  /** A memory with all these pieces contains the word, inside a compound or with another ending. */
  core: string[]
}

export interface QueryWord {
  term: string
  weight: number
  /** How much of a content word the term is: less than 1 for one of a word's several terms, and 0 for a function word. */
  share: number
  /** It says little about the subject: any question might have it, or it is part of a date. */
  isMinor?: boolean
  isName?: boolean
  /** Adds to the score of a memory that another word matched, but matches nothing by itself. */
  isFiller?: boolean
  /** Filler can also name a subject, as "go" and "make" do. If set, the word matches by itself when it is rare. */
  findsIfRare?: boolean
  /** Set unless the word is surely English. */
  forms?: Forms | undefined
}

/** A word of an unknown language may end in an inflection this long. */
const ENDING = 2

/** A shorter string occurs inside too many other words. */
const SHORTEST_CORE = 5

export interface QueryReading {
  analyser: Analyser
  readForms: FormReader
  subjectWordsOf: ((text: string) => string[]) | undefined
  inDates: ReadonlySet<string>
  unasked: boolean
}

/** The words of a text that are searched for, once each. */
export function wordsOf(
  { text, language, isSure }: { text: string; language: Language; isSure: boolean },
  { analyser, readForms, subjectWordsOf, inDates, unasked }: QueryReading,
): QueryWord[] {
  const all = analyser.terms(text)
  const classes = classesIn(text, language, analyser)
  const telling = all.filter(
    ({ text: term, stop }) => !stop && !(isSure && classes.get(term) === 'stop'),
  )
  // A query of only stop words is searched by those words, but such a prompt matches nothing.
  const terms = unique((telling.length > 0 || unasked ? telling : all).map((term) => term.text))

  const known = new Map(
    readForms(text, language).map((forms) => [analyser.terms(forms.spelled)[0]?.text, forms]),
  )
  const mayBeForeign = !isSure && !all.some(({ stop }) => stop)
  const formsOf = (term: string): Forms | undefined => {
    const forms = known.get(term)
    if (forms) return { ...forms, core: coreOf(forms.stem.slice(1)) }
    if (!mayBeForeign || !/^\p{L}+$/u.test(term)) return undefined
    return {
      stem: `~${term}`,
      pieces: [],
      core: coreOf(term.slice(0, Math.max(SHORTEST_CORE, term.length - ENDING))),
    }
  }
  const isFiller = (term: string): boolean => FILLER.has(term) || classes.get(term) !== undefined
  const hasSubstance = unasked || !terms.every(isFiller)
  const names = new Set(analyser.keywords(text.match(NAME)?.join(' ') ?? ''))
  const shares = isSure && subjectWordsOf && sharesOf(subjectWordsOf(text), analyser)
  return terms.map((term) => ({
    term,
    share: shares ? (shares.get(term) ?? 0) : 1,
    weight: isLight(term) || isFiller(term) ? WEIGHTS.lightWord : 1,
    isMinor: isLight(term) || isFiller(term) || inDates.has(term),
    isFiller: hasSubstance && isFiller(term) && !names.has(term),
    findsIfRare: !unasked && !inDates.has(term),
    // German capitalises every noun.
    isName: language !== 'german' && names.has(term),
    forms: formsOf(term),
  }))
}

function classesIn(
  text: string,
  language: Language,
  analyser: Analyser,
): Map<string, ReturnType<typeof classOf>> {
  const words = language === 'english' ? [] : (plainForm(text).match(/[\p{L}\p{M}]+/gu) ?? [])
  return new Map(
    words.flatMap((spelled) =>
      analyser
        .terms(spelled)
        .map(({ text: term }) => [
          term,
          classOf(isAscii(term) ? foldCase(spelled) : term, language),
        ]),
    ),
  )
}

function sharesOf(words: readonly string[], analyser: Analyser): Map<string, number> {
  return new Map(
    words.flatMap((word) =>
      analyser.terms(word).map(({ text }, _, { length }) => [text, 1 / length]),
    ),
  )
}

/** One letter fewer is enough if it must match at the start of a word. */
function coreOf(letters: string): string[] {
  if (letters.length === SHORTEST_CORE - 1) return piecesOf(` ${letters}`)
  return letters.length >= SHORTEST_CORE ? piecesOf(letters) : []
}
