// Clients compute fingerprints, so that a tool's result never leaves their machine. The Python package
// implements the same algorithm.

import { normalForm } from '../text/normal-form.ts'

/** Thai, Lao, kana and Han. They put no space between words, so each character counts as one. */
export const UNSPACED = '\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff'

/** Accents, and the Indic scripts, whose vowel signs Unicode does not class as letters. */
const MARKED = '\\u0300-\\u036f\\u0900-\\u0963\\u0970-\\u0dff'

export const WORD = new RegExp(
  `[${UNSPACED}]|(?:[^${UNSPACED}\\P{L}]|[${MARKED}]){1,64}|\\p{Nd}{1,64}`,
  'gu',
)

/** A JSON escape of a line break or a letter. A tool's result is often JSON, or JSON inside JSON. */
const ESCAPE = /\\{1,4}(?:[nrt]|u([\dA-Fa-f]{4}))/g

/** A JSON field name. Two texts that share field names are not copies of each other. */
const FIELD_NAME = /"\w{1,40}\\{0,4}" ?:/g

const SYMBOLS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'

/** Only this many characters, and this many words, from the start of a text are fingerprinted. */
const LONGEST_TEXT = 1_000_000
export const LONGEST_FINGERPRINT = 50_000

/** Normalises a text for word comparison. Letter case is kept. */
export function comparable(text: string): string {
  const plain = text
    .slice(0, LONGEST_TEXT)
    .replace(ESCAPE, (_, code?: string) => (code ? String.fromCharCode(Number(`0x${code}`)) : '\n'))
    .replace(FIELD_NAME, '\n')
  return normalForm(plain, 'NFKC')
}

/**
 * Six bits for each word of a text. Thousands of words share each value, so the text cannot be read
 * from it, but a run of its words can be recognised.
 */
export function fingerprintOf(text: string): string {
  let fingerprint = ''
  for (const [word] of comparable(text).matchAll(WORD)) {
    if (fingerprint.length === LONGEST_FINGERPRINT) break
    fingerprint += symbolOf(word)
  }
  return fingerprint
}

export function symbolOf(word: string): string {
  return SYMBOLS.charAt(hashOf(word.toLowerCase()) >>> 26)
}

/** 32 bits. This is FNV-1a over code points, with a last round that spreads a short word's bits upwards. */
export function hashOf(word: string): number {
  let hash = 0x811c9dc5
  for (const letter of word) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193)
  return Math.imul(hash, 0x9e3779b1)
}

export const FINGERPRINT = /^[\w-]*$/

export function isFingerprint(value: unknown): value is string {
  return typeof value === 'string' && value.length <= LONGEST_FINGERPRINT && FINGERPRINT.test(value)
}
