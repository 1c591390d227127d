import luhn from 'fast-luhn'
import { countrySpecs, ValidationErrorsIBAN, validateIBAN } from 'ibantools'
import { type Finding, matching } from './finding.ts'

const CARD_DIGITS = String.raw`\d{14,19}|\d{4}(?<gap>[ \u00A0.-])(?:\d{4}\k<gap>\d{4}\k<gap>\d{4}|\d{6}\k<gap>\d{4,5})`

/**
 * Digits in one run or in a card's groups, that are no part of a hash, a UUID or a fraction. The
 * lookahead lets candidates overlap, so that a number just before a card does not hide it.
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

const LABELLED_OTHERWISE =
  /\b(?:order|ord|invoice|tracking|ticket|serial)(?:[ _-]?(?:number|no\.?|id))?(?: is)?[ :#=-]{0,3}$/i

export const cardNumbers = matching('card-number', CARD, (written, { input, index }) => {
  const digits = written.replace(/\D/g, '')
  const before = input.slice(Math.max(0, index - 30), index)
  return (
    ISSUED.some((plan) => plan.test(digits)) && luhn(digits) && !LABELLED_OTHERWISE.test(before)
  )
})

const IBAN_START = /(?<![a-z\d])[a-z]{2}\d\d(?=[ \u00A0-]?[a-z\d]{4})/gi

export function* ibans(text: string): Generator<Finding> {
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
  // Some countries add a check of their own. A number that fails only that is still too close.
  return errorCodes.every((code) => code === ValidationErrorsIBAN.WrongAccountBankBranchChecksum)
}
