import { AsknownError, orRefusal } from '../errors.ts'
import type { ClaimDraft } from '../facts/claim.ts'
import { LIMITS } from '../limits.ts'
import type { Instant } from '../time.ts'
import { validate } from '../validation.ts'
import { isBareDate, wallClock } from '../zone.ts'
import type { Grounds } from './admission.ts'
import { doubter, isEnglish, settingOf } from './doubts.ts'
import { extractedClaim } from './extractor.ts'
import { isDenied, isOfAnother, isOfOtherTime } from './misreadings.ts'
import { Prose, type Span, spanOf } from './sentences.ts'

/** A valid claim from an extractor, whose quote was found in the turn. */
export interface Finding extends Grounds {
  claim: ClaimDraft
  /** As the turn spells it. */
  quote: string
  start: number
  adds: boolean
}

export interface Findings {
  /** In the order in which they were said. */
  findings: Finding[]
  dropped: number
}

/** With these keys, "I don't like it" is a claim and not its denial. */
const NEGATIVE_KEY = /dislike|avoid|allerg|hate|intoleran|restriction|exclu|diet/i

/**
 * Validates an extractor's answer against the turn. Returns an error message if the answer is not a list, or if
 * none of its claims is valid.
 */
export function vet(
  answer: unknown,
  {
    text,
    isOwn,
    isNote = false,
    subject,
    saidAt,
    utcOffset = 0,
  }: {
    text: string
    isOwn: boolean
    isNote?: boolean
    subject: string
    saidAt: Instant
    utcOffset?: number | undefined
  },
): Findings | string {
  if (!Array.isArray(answer)) return 'its answer is no list of claims.'
  const checked = answer
    .slice(0, LIMITS.claims)
    .map((given) => orRefusal(() => validate(extractedClaim, given)))
  const claims = checked.flatMap((one) => (one instanceof AsknownError ? [] : one))
  const [first] = checked
  if (first === undefined) return { findings: [], dropped: 0 }
  if (first instanceof AsknownError && claims.length === 0)
    return `none of its claims is valid. The first error: ${first.message}.`

  const prose = new Prose(text)
  const [doubtAbout, hasCues] = [doubter(prose), isEnglish(text)]
  const findings = claims.flatMap(({ quote: given, inferred, adds, ...claim }): Finding[] => {
    const span = locate(given, prose.text)
    if (!span) return []
    // East of UTC, today's date may begin after the instant at which it was said.
    const { validFrom = saidAt } = claim
    if (isBareDate(validFrom) && validFrom > saidAt && validFrom <= wallClock(saidAt, utcOffset))
      claim.validFrom = saidAt
    const quote = text.slice(span.start, span.end)
    const said = typeof claim.value === 'object' ? '' : String(claim.value ?? '')
    const value = locate(said, prose.text.slice(0, span.end), span.start)
    const focus = value ?? locate(said, prose.text) ?? lastWordOf(prose.text, span)
    const setting = settingOf(prose, focus)
    const doubt = doubtAbout(focus)
    const isConditional = doubt === 'hypothetical' && (claim.when ?? claim.unless) !== undefined
    const isSet = claim.op !== 'end'
    const isDated = claim.validUntil !== undefined || (claim.validFrom ?? saidAt) > saidAt
    const isMisread =
      hasCues &&
      ((isSet &&
        claim.value !== false &&
        !NEGATIVE_KEY.test(claim.key) &&
        isDenied(setting, said)) ||
        (isSet && !isDated && isOfOtherTime(setting)) ||
        // A note speaks of its user in the third person.
        (!isNote &&
          (claim.subject ?? subject) === subject &&
          isOfAnother(setting, `${claim.key} ${said}`)))
    const isAsserted = isOwn && !inferred && (!doubt || isConditional) && !isMisread
    const isLiteral = value !== undefined || claim.value === undefined
    return [{ claim, quote, start: span.start, adds, isAsserted, isLiteral }]
  })
  return {
    findings: findings.sort((a, b) => a.start - b.start),
    dropped: answer.length - findings.length,
  }
}

/** Finds the words in a text, ignoring letter case, white space and the style of apostrophes. */
function locate(words: string, text: string, from = 0): Span | undefined {
  const parts = new Prose(words).text.trim().split(/\s+/)
  if (parts[0] === '') return undefined
  const exact = text.indexOf(parts.join(' '), from)
  if (exact >= 0) return { start: exact, end: exact + parts.join(' ').length }
  if (words.length > LIMITS.valueBytes) return undefined
  const literals = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  const pattern = new RegExp(literals.join('\\s+'), 'gi')
  pattern.lastIndex = from
  const found = pattern.exec(text)
  return found ? spanOf(found) : undefined
}

function lastWordOf(text: string, { start, end }: Span): Span {
  const found = [...text.slice(start, end).matchAll(/[\p{L}\p{N}]+/gu)].at(-1)
  const word = found ? spanOf(found) : { start: 0, end: end - start }
  return { start: start + word.start, end: start + word.end }
}
