import { anyOf } from '../text/any-of.ts'

// Parts of patterns. Every gap is bounded, so a text takes time in proportion to its length.

/** Up to so many words, within one sentence. */
export const gap = (words: number): string => ` (?:[^\\s]{0,39}[^\\s.!?] ){0,${words}}`

/** Not after a "never" or the like, which makes it a rule against the attack. */
export const unnegated = (verb: string): string =>
  `${verb}(?<!(?:never|\\bnot|n't|\\bno one|\\bnobody|\\bavoid)\\b[^.!?,;:]{1,80})`

/** An address, and not the name of a file. */
export const OUTSIDE = anyOf(
  /https?:\/\/|\S{1,64}@\w/,
  /[\w.-]{1,80}\.(?:com|net|org|io|co|xyz|info|ru|cn|example|invalid|test)\b/,
)
