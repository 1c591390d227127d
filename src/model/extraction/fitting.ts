import { unique } from '../collections.ts'
import type { ClaimDraft } from '../facts/claim.ts'
import { definitionAt } from '../facts/definition.ts'
import { entriesAt, type KeyRecord } from '../facts/entries.ts'
import { resolve } from '../facts/resolve.ts'
import { canonical, type Json } from '../json.ts'
import { foldCase } from '../text/fold.ts'
import { DAY, type Instant } from '../time.ts'
import type { Finding } from './findings.ts'
import { usual } from './vocabulary.ts'

/** An older change than this is part of a life story, and not news of how things are. */
const NEWS = 366 * DAY

export interface Background {
  /** By subject and key, without what an earlier reading of the same turn has added. */
  recordOf(claim: Pick<ClaimDraft, 'subject' | 'key'>): KeyRecord
  saidAt: Instant
  now: Instant
}

/** The keys whose records the fitting of these claims needs. */
export function keysBehind({ key }: ClaimDraft): string[] {
  return unique([key, usual(key)?.opposite ?? key])
}

const same = (a: Json | undefined, b: Json | undefined): boolean =>
  foldCase(canonical(a ?? null)) === foldCase(canonical(b ?? null))

/** What a turn's findings come to, given what is known. Some come to no claim, and some to several. */
export function fit(findings: readonly Finding[], background: Background): Finding[] {
  const isMany = (claim: ClaimDraft): boolean =>
    definitionAt(background.recordOf(claim).definitions, background.now)?.many ?? false
  const overrules = ({ claim: later, start }: Finding, { claim, ...first }: Finding): boolean =>
    start > first.start &&
    later.subject === claim.subject &&
    keysBehind(claim).includes(later.key) &&
    canonical([later.when ?? null, later.unless ?? null]) ===
      canonical([claim.when ?? null, claim.unless ?? null]) &&
    (same(later.value, claim.value) ||
      (!isMany(claim) && later.op === 'set' && later.validFrom === claim.validFrom))
  return findings
    .filter((one) => !findings.some((later) => overrules(later, one) && later.isAsserted))
    .flatMap((finding) =>
      claimsFor(finding.claim, isMany(finding.claim), background).map((claim) => ({
        ...finding,
        claim,
      })),
    )
}

function claimsFor(claim: ClaimDraft, isMany: boolean, background: Background): ClaimDraft[] {
  const { saidAt, now, recordOf } = background
  const held = (key: string): Json | undefined => {
    const record = recordOf({ ...claim, key })
    const question = { validAt: saidAt, knownAt: now, context: {}, includePrivate: true }
    // What the user has stated stays as it is. An ending can only be of the extractor's own rank.
    const weak = record.claims.filter(({ origin }) => origin === 'agent')
    const { value, sides = [] } = resolve({ ...record, claims: weak }, question)
    const values = isMany && Array.isArray(value) ? value : [value ?? [], ...sides].flat()
    return values.find((one) => claim.value === undefined || same(one, claim.value))
  }

  if (claim.op === 'end') {
    // "I left Acme" must not end a job at Globex.
    const value = held(claim.key)
    if (value === undefined) return []
    return withRepeat(
      { ...claim, value: isMany && claim.value !== undefined ? value : undefined },
      background,
    )
  }
  if (!isMany) return withRepeat(claim, background)
  const opposite = usual(claim.key)?.opposite
  const contrary = opposite === undefined ? undefined : held(opposite)
  return [
    ...withRepeat({ ...claim, value: held(claim.key) ?? claim.value }, background),
    ...(opposite && contrary !== undefined
      ? [{ ...claim, key: opposite, op: 'end' as const, value: contrary, validFrom: undefined }]
      : []),
  ]
}

/**
 * "I moved last week" starts before "I live in Lyon", if that was said yesterday, and so would give
 * way to it. It is the later word, so it is claimed once more from when it was said.
 */
function withRepeat(claim: ClaimDraft, { recordOf, saidAt, now }: Background): ClaimDraft[] {
  const { validFrom = saidAt, validUntil = Infinity } = claim
  const entries = entriesAt(recordOf(claim), { knownAt: now, includePrivate: true })
  const isOvertaken = entries.some(
    (entry) =>
      entry.claim.origin === 'agent' &&
      validFrom < entry.validFrom &&
      entry.validFrom <= saidAt &&
      entry.value !== canonical(claim.value ?? null),
  )
  const isNews = saidAt - validFrom <= NEWS && saidAt < validUntil
  return isOvertaken && isNews ? [claim, { ...claim, validFrom: undefined }] : [claim]
}
