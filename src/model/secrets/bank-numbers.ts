import luhn from 'fast-luhn'
import { countrySpecs, ValidationErrorsIBAN, validateIBAN } from 'ibantools'
import { fold } from './folded.ts'
import { markFor, matching, type SecretMatch } from './match.ts'

const CARD_DIGITS = String.raw`\d{14,19}|\d{4}(?<gap>[ \u00A0.-])(?:\d{4}\k<gap>\d{4}\k<gap>\d{4}|\d{6}\k<gap>\d{4,5})`

/**
 * Digits in one run or grouped as on a card, and not part of a hash, a UUID or a fraction. The lookahead lets
 * candidates overlap, so that a number just before a card number does not hide it.
 */
const CARD = new RegExp(
  String.raw`(?=[2-6]\d{3})(?<![A-Za-z\d]|\d[.-]|-[\da-f]{4}-)(?=(?<secret>${CARD_DIGITS})(?![A-Za-z\d]|-[\da-f]{4}))`,
  'dg',
)

/** The prefixes and lengths that card networks issue. One number in ten passes Luhn by chance. */
const ISSUED = [
  /^(?:4\d|5[0-8]|2[2-7]|35|6\d)\d{14}$/,
  /^3[47]\d{13}$/,
  /^3[0689]\d{12}$/,
  /^62\d{15,17}$/,
]

const ORDER_LABEL =
  /(?<![a-z])(?:order|ord|invoice|tracking|ticket|serial)s?(?:[\s"':#=,_.-]|numbers?|no|ids?|is|and|\d{6,19}(?!\d))*$/i
const LABEL_DISTANCE = 64

/** An earlier `[REDACTED:card-number]` says nothing about the next number. */
const CARD_WORD = /card(?!-number\])|visa|amex/i

/** Whether the digits are ungrouped and follow a word such as "order" or "invoice", with no mention of a card. */
export function isOrderNumber(before: string, written: string): boolean {
  return /^\d+$/.test(written) && ORDER_LABEL.test(before) && !CARD_WORD.test(before)
}

export const cardNumbers = matching('card-number', CARD, (written, { input, index }) => {
  const digits = written.replace(/\D/g, '')
  const before = input.slice(Math.max(0, index - LABEL_DISTANCE), index)
  return ISSUED.some((plan) => plan.test(digits)) && luhn(digits) && !isOrderNumber(before, written)
})

const CARD_MARK = markFor('card-number').toLowerCase()
const EXPIRY = String.raw`(?:0?[1-9]|1[0-2]) ?[/|.-] ?(?:20)?[2-4]\d|(?:0[1-9]|1[0-2]) ?(?:20)?[2-4]\d`
const APART = String.raw`(?:[\s,;|/:-]|\b(?:and|code)\b){1,8}`
/** Excludes an amount, which has a fraction or a currency, and a date or a phone number, which has more digits. */
const CODE = String.raw`(?<code>\d{3,4})(?![a-z\d]|[.,/:-]\d| ?(?:[$€£¥₹₽%元円]|(?:eur|usd|gbp|chf|dollar|pound|руб)))`
/** A name, or a word for "expires", may stand before the date. */
const BEFORE_EXPIRY = String.raw`\D{1,40}`
const AFTER_CARD = [
  new RegExp(`${BEFORE_EXPIRY}(?:${EXPIRY})${APART}${CODE}`, 'dy'),
  new RegExp(String.raw`${APART}${CODE}\D{1,16}(?:0[1-9]|1[0-2])/(?:20)?[2-4]\d(?![\d/])`, 'dy'),
]

/** Finds card numbers in any script's digits, and a security code that stands next to a card's expiry date. */
export function* cardDetails(written: string): Generator<SecretMatch> {
  const { text, offsetOf } = fold(written)
  if (!/\d{3}/.test(text)) return
  const ends: number[] = []
  for (const { kind, start, end } of cardNumbers(text)) {
    ends.push(end)
    yield { kind, start: offsetOf(start), end: offsetOf(end) }
  }
  for (let at = text.indexOf(CARD_MARK); at >= 0; at = text.indexOf(CARD_MARK, at + 1))
    ends.push(at + CARD_MARK.length)
  for (const end of ends) {
    const [code] = AFTER_CARD.flatMap((pattern) => {
      pattern.lastIndex = end
      const span = pattern.exec(text)?.indices?.groups?.code
      return span ? [span] : []
    })
    if (code) yield { kind: 'security-code', start: offsetOf(code[0]), end: offsetOf(code[1]) }
  }
}

const IBAN_START = /(?<![a-z\d])[a-z]{2}\d\d(?=[ \u00A0-]?[a-z\d]{4})/gi

export function* ibans(text: string): Generator<SecretMatch> {
  if (!/\d\d/.test(text)) return
  for (const { 0: head, index: start } of text.matchAll(IBAN_START)) {
    const length = countrySpecs[head.slice(0, 2).toUpperCase()]?.chars
    if (!length) continue
    const shape = new RegExp(String.raw`^(?:[ \u00A0-]?[a-z\d]){${length}}(?![a-z\d])`, 'i')
    const [written] = shape.exec(text.slice(start, start + 2 * length + 1)) ?? []
    if (written && hasIbanChecksum(written)) {
      yield { kind: 'iban', start, end: start + written.length }
    }
  }
}

function hasIbanChecksum(written: string): boolean {
  const { errorCodes } = validateIBAN(written.replace(/[^a-z\d]/gi, '').toUpperCase())
  // Some countries add a national checksum. A number that fails only that check is still redacted.
  return errorCodes.every((code) => code === ValidationErrorsIBAN.WrongAccountBankBranchChecksum)
}
