import { isAscii } from './ascii.ts'
import { normalForm } from './normal-form.ts'

/** Marks are dropped only in scripts where people often leave them out when they type. */
const OPTIONAL_MARKS = /(?<=[\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Arab}\p{sc=Hebr}])\p{M}+/gu

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu

/** Letters that Unicode does not decompose, and what people type for them. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ς: 'σ',
}

/** Compatibility forms, without accents or invisible characters. Letter case is kept. */
export function plainForm(text: string): string {
  if (isAscii(text)) return text
  const visible = text.replace(/[\u200B™℠]/g, ' ').replace(INVISIBLE, '')
  return normalForm(visible, 'NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC')
}

/** Full case folding. Going through upper case turns ß into ss. */
export function foldCase(word: string): string {
  const lower = word.toLowerCase()
  if (isAscii(lower)) return lower
  return lower
    .toUpperCase()
    .toLowerCase()
    .replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter)
}
