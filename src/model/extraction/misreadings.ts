import { anyOf } from '../text/any-of.ts'
import type { Setting } from './doubts.ts'

// Detects claims for which an extractor found the right words, but missed a negation, a tense or another subject.

const NEGATION = /\b(?:not|never|no longer|(?:do|does|did|is|was|wo|have|ca)n'?t)\b/i

const OTHER_TIME = new RegExp(
  anyOf(
    /\b(?:used to|grew up|as a (?:kid|child|teenager)|(?:i|we) (?:lived|worked|liked|loved|hated))\b/,
    /\b(?:moving to|going to|about to|will|(?:i|we)'ll|(?:plan|planning|want|hope|hoping) to|start at)\b/,
  ),
  'i',
)

const OWN_WORD = /\b(?:i|i'?m|i'?ve|we|me|my name)\b/i
const THIRD_PERSON = /\b(?:lives|works|likes|loves|hates|enjoys|prefers|dislikes)\b/i
const ANOTHER = new RegExp(
  anyOf(
    /\b(?:he|she|they|his|her|their|you|your|friend)\b/,
    /\bmy (?:\w+ )?(?:wife|husband|partner|son|daughter|kid|child|m[ou]m|mother|dad|father|sister|brother)/,
    /\bmy (?:\w+ )?(?:boss|colleague|coworker|neighbou?r|aunt|uncle|cousin|grand|girlfriend|boyfriend|dog|cat)/,
  ),
  'i',
)

/** In an order or with a bound, a negation states a rule: "don't call", "I can't spend over". */
const ORDER = /^\W*(?:(?:please|pls|just) )*(?:do ?n'?o?t|never)\b(?! (?:live|work|like|have|own))/i
const BOUND = /\b(?:before|after|until|till|over|under|above|below|past|than|between|on)\b/i

/** Whether the clause denies the value. */
export function isDenied({ clauseBefore }: Setting, value: string): boolean {
  const at = clauseBefore.search(NEGATION)
  const isRule =
    ORDER.test(clauseBefore) || (at >= 0 && BOUND.test(`${clauseBefore.slice(at)} ${value}`))
  return !isRule && (at >= 0 || /^not /i.test(value))
}

/** Whether the clause tells of the past, or of a plan. */
export function isOfOtherTime({ clauseBefore }: Setting): boolean {
  return OTHER_TIME.test(clauseBefore)
}

/** Whether the clause is about someone other than the speaker, whom the key and value in `claimed` do not name. */
export function isOfAnother({ clauseBefore, before }: Setting, claimed: string): boolean {
  const relative = /\bmy (?:\w+ )*?(\w+)$/i.exec(ANOTHER.exec(before)?.[0] ?? '')?.[1]
  if (
    ORDER.test(clauseBefore) ||
    (relative && claimed.toLowerCase().includes(relative.toLowerCase()))
  )
    return false
  const subject = [clauseBefore, before].find((words) =>
    [OWN_WORD, THIRD_PERSON, ANOTHER].some((cue) => cue.test(words)),
  )
  if (subject === undefined) return false
  return !OWN_WORD.test(subject) || THIRD_PERSON.test(subject.split(OWN_WORD).at(-1) ?? '')
}
