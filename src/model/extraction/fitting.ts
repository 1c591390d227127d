import { unique } from '../collections.ts'
import type { ClaimDraft } from '../facts/claim.ts'
import { writeConditions } from '../facts/condition.ts'
import { definitionAt } from '../facts/definition.ts'
import { entriesAt, type KeyRecord } from '../facts/entries.ts'
import { resolve } from '../facts/resolve.ts'
import { canonical, type Json } from '../json.ts'
import { foldCase } from '../text/fold.ts'
import { DAY, type Instant } from '../time.ts'
import type { Finding } from './findings.ts'
import { ADDRESS, usual } from './vocabulary.ts'

/** A change older than this is treated as biography, and not as news about the present. */
const NEWS = 366 * DAY

/** What was known before a turn. */
export interface Background {
  recordOf(claim: Pick<ClaimDraft, 'subject' | 'key'>): KeyRecord
  /** The keys that this turn has made many-valued. */
  widened: readonly string[]
  saidAt: Instant
  now: Instant
}

/** The keys whose records are needed to fit a claim on `key`. */
export function keysBehind(key: string): string[] {
  return unique([key, usual(key)?.opposite ?? key, ...addressOf(key)])
}

function addressOf(key: string): readonly string[] {
  return ADDRESS.some((part) => part === key) ? ADDRESS : []
}

const plain = (value: Json = null): string =>
  foldCase(typeof value === 'string' ? value : canonical(value))

/** Reconciles a turn's findings with what is known. A finding may result in no claim, or in several. */
export function fit(
  findings: readonly Finding[],
  background: Background,
): { fitted: Finding[]; hasLooseEnd: boolean } {
  const kept = findings.filter(
    (one) => !findings.some((later) => overrules(later, one, background)),
  )
  const named = kept.map(({ claim }) => claim.key)
  const claims = kept.map(({ claim }) =>
    claimsFor(claim, named, background).flatMap((one) => withRepeat(one, background)),
  )
  const fitted = kept.flatMap((finding, at) =>
    (claims[at] ?? []).map((claim) => ({ ...finding, claim })),
  )
  const spelled = fitted.map(({ claim }) => canonical(claim))
  return {
    fitted: fitted.filter((_, at) => spelled.indexOf(spelled[at] ?? '') === at),
    hasLooseEnd: claims.some(({ length }) => length === 0),
  }
}

/** Within one turn, the later statement about the same thing wins. */
function overrules(later: Finding, { claim, start }: Finding, background: Background): boolean {
  const { subject, key, op, value, validFrom } = later.claim
  const isSameValue = plain(value) === plain(claim.value)
  const isNextValue = op === 'set' && validFrom === claim.validFrom && !isMany(claim, background)
  return (
    later.isAsserted &&
    later.start > start &&
    subject === claim.subject &&
    writeConditions(later.claim) === writeConditions(claim) &&
    (key === claim.key
      ? isSameValue || isNextValue
      : key === usual(claim.key)?.opposite && isSameValue)
  )
}

function isMany(claim: ClaimDraft, { recordOf, now }: Background): boolean {
  return definitionAt(recordOf(claim).definitions, now)?.many ?? false
}

/** The current values among claims of origin `agent`, as extracted claims are. Claims of origin `user` are left alone. */
function valuesOn(claim: ClaimDraft, background: Background): Json[] {
  const { recordOf, saidAt, now } = background
  const record = recordOf(claim)
  const { value, sides = [] } = resolve(
    { ...record, claims: record.claims.filter(({ origin }) => origin === 'agent') },
    { validAt: saidAt, knownAt: now, context: {}, includePrivate: true },
  )
  if (value === undefined) return sides
  return isMany(claim, background) && Array.isArray(value) ? value : [value]
}

/** Whether the turn adds a second value to a key that has been single-valued so far. */
export function gainsSecondValue(
  claim: ClaimDraft,
  findings: readonly Finding[],
  background: Background,
): boolean {
  const added = findings.filter(
    ({ adds, claim: { key, subject } }) => adds && key === claim.key && subject === claim.subject,
  )
  const replaced = findings.some((one) => one.claim.key === claim.key && !one.adds)
  const values = [
    ...added.map((one) => one.claim.value),
    ...(replaced ? [] : valuesOn(claim, background)),
  ]
  return added.length > 0 && unique(values.map(plain)).length > 1
}

/** Superseded values that would become current again now that the key is many-valued, and so must be ended. */
function formerValues(claim: ClaimDraft, background: Background): Json[] {
  if (!background.widened.includes(claim.key)) return []
  const record = { ...background.recordOf(claim), definitions: [] }
  const last = valuesOn(claim, { ...background, recordOf: () => record }).map(plain)
  return valuesOn(claim, background).filter((one) => !last.includes(plain(one)))
}

/** `named` are all the keys that the turn makes claims on. */
function claimsFor(
  claim: ClaimDraft,
  named: readonly string[],
  background: Background,
): ClaimDraft[] {
  const said = plain(claim.value)
  const held = (key: string): Json[] => valuesOn({ ...claim, key }, background)
  const match = (key: string): Json | undefined => held(key).find((one) => plain(one) === said)
  const ending = (key: string, value?: Json): ClaimDraft => ({ ...claim, key, op: 'end', value })
  const address = addressOf(claim.key)
  const endingsOf = (parts: readonly string[]): ClaimDraft[] =>
    parts.filter((key) => !named.includes(key) && held(key).length > 0).map((key) => ending(key))

  if (isMany(claim, background)) {
    const member = claim.value === undefined ? undefined : match(claim.key)
    if (claim.op === 'end') {
      const ends = claim.value === undefined ? held(claim.key).length > 0 : member !== undefined
      return ends ? [ending(claim.key, member)] : []
    }
    const opposite = usual(claim.key)?.opposite
    const contrary = opposite === undefined ? undefined : match(opposite)
    const ended = opposite && contrary !== undefined ? [ending(opposite, contrary)] : []
    const former = formerValues(claim, background).filter((one) => plain(one) !== said)
    return [
      { ...claim, value: member ?? claim.value },
      ...ended,
      ...former.map((one) => ending(claim.key, one)),
    ]
  }
  if (claim.op === 'end') {
    // "I left Acme" ends a job at Acme Corp, and none at Globex.
    const isMeant = (one: Json): boolean =>
      claim.value === undefined || `${plain(one)} `.startsWith(`${said} `)
    const within = address.slice(0, address.indexOf(claim.key))
    return held(claim.key).some(isMeant) ? [ending(claim.key), ...endingsOf(within)] : []
  }
  const hasMoved = held(claim.key).length > 0 && match(claim.key) === undefined
  return [claim, ...(hasMoved ? endingsOf(address) : [])]
}

/**
 * "I moved last week" starts before yesterday's "I live in Lyon", and so would be superseded by it. Since the move was
 * reported later, it is claimed a second time, starting from when it was said.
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
