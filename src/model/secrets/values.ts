import { anyWord } from './folded.ts'
import { POSSESSIVE, REMARK } from './links.ts'
import { isReference, isTechnicalTerm } from './look.ts'

// Decides whether the text next to a label is the secret itself, or only a remark about it.

/** A word for a secret, with its position and context in the folded text. */
export interface SecretLabel {
  kind: 'password' | 'pin' | 'security-code'
  /** Whether the word can only mean a password. */
  isCertain: boolean
  start: number
  end: number
  word: string
  written: string
  before: string
  after: string
}

/** What links a value to its label: only white space, a sign such as `=`, "is", or "changed to". */
export type LabelTie = 'adjacent' | 'set' | 'said' | 'changed'

export interface SecretCandidate {
  /** `value` and `after` are folded, and `written` is the original. */
  value: string
  written: string
  after: string
  link: LabelTie
  isQuoted: boolean
}

const SHORTEST_PASSWORD = 6

/** The end of a line, or of a JSON string. */
const ENDS_LINE = /^[.,;]?"?[ \t]*(?:[\r\n]|$)/
const ENDS_CLAUSE = new RegExp(
  String.raw`^ ?(?:[.,;!)"'\r\n]|$|${anyWord('です, だ, 입니다, 이에요, 예요, है, hai, است')})`,
)
const AFTER_POSSESSIVE = new RegExp(`(?<![a-z])${POSSESSIVE} $`)

/** What makes a number a length, a count, an amount or a date. */
const UNIT = new RegExp(
  `^ ?(?:[%$€£]|${anyWord('文字, 桁, 位, 个, 個, 年, 回, 次, 天, 日, 円, 元, 자, 년, 회')}|${anyWord(`
    digits?, char(acter)?s?, bits?, bytes?, times, days, seconds, mm, ms, million, zeichen, stellen
    caract(e|è)res, dígitos, chiffres, символов, цифр
  `)}(?![a-z]))`,
)
const COUNTED = /^\d{1,4}-\p{L}+$/u
const ADDRESS = /^[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+$/
const YEAR = /^(?:19|20)\d\d$/
/** Product names that often follow the word "password", and look like one. */
const PRODUCT =
  /^(?:(?:win(?:dows)?|office|microsoft|i(?:phone|pad|os)|android|macos|keepass)-?\d{1,3}|1password)$/

/** In India a PIN code is the postal code, and has six digits. */
const POSTAL = /code|address|road|street|nagar|district|deliver|india/
const BANKING = /card|bank|atm|sim|phone|upi|door|lock|login|account/

export function isSecret(candidate: SecretCandidate, label: SecretLabel): boolean {
  const { value, written, after } = candidate
  if (value === '' || value.includes('[redacted:') || isReference(written) || UNIT.test(after))
    return false
  return label.kind === 'password' ? isPassword(candidate, label) : isCode(candidate, label)
}

function isPassword(candidate: SecretCandidate, { isCertain, word }: SecretLabel): boolean {
  const { value, written, after, link, isQuoted } = candidate
  if (REMARK.test(value) || (value.includes(word) && !/\d/.test(value))) return false
  if (/^\d+$/.test(value)) {
    const isTied =
      link !== 'adjacent' || (value.length >= SHORTEST_PASSWORD && ENDS_CLAUSE.test(after))
    return value.length >= 4 && isTied && !(link === 'changed' && YEAR.test(value))
  }
  if (isQuoted && link !== 'adjacent' && isCertain) return true
  // The whole value of a setting is a secret even if it is an ordinary word.
  if (link === 'set' && isCertain && ENDS_LINE.test(after) && /\p{L}.{3}/u.test(value)) return true
  const isMixed =
    /\p{L}/u.test(value) && (/[\d@#$%^&*+]|!./.test(value) || /[a-z][A-Z][a-z]?[A-Z]/.test(written))
  const isOrdinary =
    isTechnicalTerm(value) || [COUNTED, ADDRESS, PRODUCT].some((one) => one.test(value))
  // In a script without spaces, a value's end is clear only at the end of a clause.
  const hasEnd = !/^[\u0E00-\uD7FF]/.test(value) || ENDS_CLAUSE.test(after)
  return isMixed && !isOrdinary && hasEnd && value.length >= SHORTEST_PASSWORD
}

function isCode({ value, after, link }: SecretCandidate, label: SecretLabel): boolean {
  if (!(label.kind === 'pin' ? /^\d{4,8}$/ : /^\d{3,8}$/).test(value)) return false
  if (label.kind !== 'pin') return true
  const around = label.before + label.word
  if (value.length === 6 && POSTAL.test(around) && !BANKING.test(around)) return false
  // "Pin" is also a verb.
  const isNoun = label.written !== 'pin' && label.written !== 'Pin'
  return (
    link !== 'adjacent' || isNoun || ENDS_CLAUSE.test(after) || AFTER_POSSESSIVE.test(label.before)
  )
}
