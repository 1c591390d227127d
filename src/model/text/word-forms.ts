import { isAscii } from './ascii.ts'
import { foldCase, plainForm } from './fold.ts'
import { classOf, type Language, languageOfWord } from './language.ts'
import { normalForm } from './normal-form.ts'

/**
 * Extra index terms for a non-English word. The word is also indexed as if it were English, so a wrong guess of the
 * language loses no match. Each term starts with a symbol, so no text analyses to it.
 */
export interface WordForms {
  /** The word itself, without case or accents. */
  spelled: string
  /** The term of its stem. */
  stem: string
  /** The stem's trigrams, which match it inside a compound, and in a language that has no stemmer. */
  pieces: string[]
}

/** The forms of each non-English word of a text, except stop words. */
export type FormReader = (text: string, language: Language) => WordForms[]

/** A word of plausible length, in a script that puts spaces between words. */
const WORD = /(?<![\p{L}\p{M}\p{N}])[A-Za-zÀ-ÖØ-öø-෿Ⴀ-ჿḀ-῿]{2,40}(?![\p{L}\p{M}\p{N}])/gu
const PUNCTUATION = /[،؛؟۔।॥։·]/g
const OTHER_SCRIPT = /[Ͱ-෿Ⴀ-ჿἀ-῿]/
const PIECE = 3
const MOST_REMEMBERED = 20_000

let stemmers: Promise<typeof import('./stemmers.ts')> | undefined

export function hasForms(text: string, language: Language): boolean {
  return language !== 'english' || (!isAscii(text) && OTHER_SCRIPT.test(text))
}

/** The reader caches words, so discard it after a batch. Calls resolve in the order in which they were made. */
export async function formReader(isNeeded: boolean): Promise<FormReader> {
  if (isNeeded) stemmers ??= import('./stemmers.ts')
  const { STEMMERS = {} } = (await stemmers) ?? {}
  const formsOf = (word: string, language: Language): WordForms[] => {
    const spelled = foldCase(plainForm(word))
    if (classOf(spelled, language) === 'stop') return []
    const own = languageOfWord(word, language)
    const stemmer = own && STEMMERS[own]
    const stem = foldCase(plainForm(stemmer?.(word.toLowerCase()) || word))
    return [{ spelled, stem: `~${stem}`, pieces: piecesOf(` ${stem} `) }]
  }
  const seen = new Map<string, WordForms[]>()
  return (text, language) => {
    if (!hasForms(text, language)) return []
    const words = normalForm(text, 'NFKC').replace(PUNCTUATION, ' ').match(WORD) ?? []
    return words.flatMap((word) => {
      if (language === 'english' && !OTHER_SCRIPT.test(word)) return []
      const forms = seen.get(language + word) ?? formsOf(word, language)
      if (seen.size < MOST_REMEMBERED) seen.set(language + word, forms)
      return forms
    })
  }
}

/** A space, which marks a word's start or end, is spelled `_`. */
export function piecesOf(letters: string): string[] {
  const length = Math.max(0, letters.length - PIECE + 1)
  return Array.from({ length }, (_, at) => `%${letters.slice(at, at + PIECE).replaceAll(' ', '_')}`)
}
