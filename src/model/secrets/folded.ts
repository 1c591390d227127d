import { isAscii } from '../text/ascii.ts'
/** A text normalised for matching against the word lists. */
export interface Folded {
  text: string
  /** Maps an offset in the folded text, including its end, to the offset in the original text. */
  offsetOf(at: number): number
}

/** Accents, optional vowel points, and invisible characters. */
const OPTIONAL = /[\u0300-\u036F\u0591-\u05BD\u064B-\u065F\u093C\p{Default_Ignorable_Code_Point}]/gu

/** Letters that Unicode does not decompose, and variants of punctuation marks. */
const PLAIN: Readonly<Record<string, string>> = {
  ß: 'ss',
  ı: 'i',
  ł: 'l',
  ø: 'o',
  đ: 'd',
  ς: 'σ',
  ی: 'ي',
  ک: 'ك',
  ة: 'ه',
  '’': "'",
  '–': '—',
  '、': ',',
  '،': ',',
  '。': '.',
  '।': '.',
  '؟': '?',
}

/** The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50]

/** In lower case, decomposed, without accents, and with the digits 0 to 9. */
export function fold(written: string): Folded {
  if (isAscii(written)) return { text: written.toLowerCase(), offsetOf: (at) => at }
  const known = new Map<string, string>()
  const offsets: number[] = []
  let [text, offset] = ['', 0]
  for (const character of written) {
    const plain = known.get(character) ?? foldCharacter(character)
    known.set(character, plain)
    for (let count = plain.length; count > 0; count--) offsets.push(offset)
    text += plain
    offset += character.length
  }
  return { text, offsetOf: (at) => offsets[at] ?? written.length }
}

function foldCharacter(character: string): string {
  const code = character.charCodeAt(0)
  const zero = ZEROS.find((first) => code >= first && code < first + 10)
  if (zero) return String(code - zero)
  const bare = character.normalize('NFKD').toLowerCase().replace(OPTIONAL, '')
  return PLAIN[bare] ?? bare
}

/**
 * The source of a regular expression that matches any word of the list in folded text. Words are separated by commas or
 * line breaks. A word may use `(a|b)` and `?`, and its spaces also match `_`, `-` or nothing.
 */
export function anyWord(list: string): string {
  const words = fold(list)
    .text.split(/[,\n]/)
    .map((word) => word.trim())
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
  return `(?:${words.join('|').replaceAll('(', '(?:').replaceAll(' ', '[ _-]?')})`
}
