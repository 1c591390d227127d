import { isAscii } from './ascii.ts'
import { foldCase, plainForm } from './fold.ts'
import { classOf, type Language, languageOfWord } from './language.ts'
import { normalForm } from './normal-form.ts'

/** What a word that is not English is also found by. Each term starts with a sign, so no text analyses to one. */
export interface WordForms {
  /** The word itself, without case or accents. */
  spelled: string
  /** The term of its stem. */
  stem: string
  /** The terms of each three letters of the stem. They find it in a compound, and in a language that has no stemmer. */
  pieces: string[]
}

/** The forms of each such word of a text, less stop words. */
export type FormReader = (text: string, language: Language) => WordForms[]

/** Of the scripts that put spaces between words, and no longer than one can be. */
const WORD = /(?<![\p{L}\p{M}\p{N}])[A-Za-zÀ-ÖØ-öø-෿Ⴀ-ჿḀ-῿]{2,40}(?![\p{L}\p{M}\p{N}])/gu
const PUNCTUATION = /[،؛؟۔।॥։·]/g
const OTHER_SCRIPT = /[Ͱ-෿Ⴀ-ჿἀ-῿]/
const PIECE = 3
const MOST_REMEMBERED = 20_000

let stemmers: Promise<typeof import('./stemmers.ts')> | undefined

export function hasForms(text: string, language: Language): boolean {
  return language !== 'english' || (!isAscii(text) && OTHER_SCRIPT.test(text))
}

/** It remembers words, so let it go after a batch. Calls get their readers in the order in which they asked. */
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
