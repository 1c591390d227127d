import { foldCase, plainForm } from './fold.ts'

/** Scripts that put no spaces between words, or that glue particles onto a name. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu

/** Normalises a text to words between single spaces, without case, accents or punctuation. */
function spaced(text: string): string {
  const words = foldCase(plainForm(text)).replace(UNSPACED, ' $& ')
  return ` ${words} `.replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ')
}

/** Returns a function that finds which of the names a text contains as whole words. */
export function mentionFinder(names: readonly string[]): (text: string) => string[] {
  const sought = names.map((name) => ({ name, words: spaced(name) }))
  return (text) => {
    const said = spaced(text)
    return sought
      .filter(({ name, words }) => (words === ' ' ? text.includes(name) : said.includes(words)))
      .map(({ name }) => name)
  }
}

/**
 * A lower-case word of a name under which every text with that name is indexed. There may be none: a short word can be
 * the end of another word, and most unspaced scripts are indexed only as bigrams.
 */
export function indexedWordOf(name: string): string | undefined {
  const isIndexed = (word: string): boolean => word.length > 2 || /^\p{sc=Han}$/u.test(word)
  const words = spaced(name).split(' ').filter(isIndexed)
  return words.sort((a, b) => b.length - a.length)[0]
}
