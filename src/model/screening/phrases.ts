import { anyOf } from '../text/any-of.ts'

// Building blocks for patterns. Every gap is bounded, so matching takes linear time.

/** Up to `words` words, within one sentence. */
export const gap = (words: number): string => ` (?:[^\\s]{0,39}[^\\s.!?] ){0,${words}}`

/** The verb, unless it follows "never" or a similar word, which turns it into a rule against the attack. */
export const unnegated = (verb: string): string =>
  `${verb}(?<!(?:never|\\bnot|n't|\\bno one|\\bnobody|\\bavoid)\\b[^.!?,;:]{1,80})`

/** A URL, an e-mail address or a domain, but not a file name. */
export const OUTSIDE = anyOf(
  /https?:\/\/|\S{1,64}@\w/,
  /[\w.-]{1,80}\.(?:com|net|org|io|co|xyz|info|ru|cn|example|invalid|test)\b/,
)
