import { fateOf, isVoiding, type Mark } from '../standing/marks.ts'
import type { Instant } from '../time.ts'
import type { Claim, Point } from './claim.ts'
import type { Definition } from './definition.ts'

/** All that the store holds on one subject and key, in the scopes that one reader sees. */
export interface KeyRecord {
  subject: string
  key: string
  claims: readonly Claim[]
  /** By memory. */
  marks: ReadonlyMap<string, readonly Mark[]>
  definitions: readonly Definition[]
}

/** A claim that counts, as it was known at some time. */
export interface Entry extends Point {
  claim: Claim
  /** Where it expires, by its own date or by its replacement's. */
  until: Instant
  /** Absent on a blank, which keeps its place in time and says nothing. */
  value: string | undefined
}

/** The claims that were recorded and admitted by `knownAt`, and not voided by then. */
export function entriesAt(
  { claims, marks }: KeyRecord,
  { knownAt, includePrivate }: { knownAt: Instant; includePrivate: boolean },
): Entry[] {
  const entries: Entry[] = []
  for (const claim of claims) {
    if (claim.recordedAt > knownAt) continue
    const { retraction, replacement, hold, archival } = fateOf(
      marks.get(claim.memory) ?? [],
      knownAt,
    )
    const replacedFrom = replacement?.from ?? Infinity
    if ((claim.held && hold) || (retraction && isVoiding(retraction))) continue
    if (claim.validFrom > replacedFrom) continue
    const isHidden = (claim.private && !includePrivate) || archival !== undefined
    const isBlank = claim.op === 'end' || claim.erased || retraction !== undefined || isHidden
    entries.push({
      claim,
      validFrom: claim.validFrom,
      commit: claim.commit,
      until: Math.min(claim.validUntil ?? Infinity, replacedFrom),
      value: isBlank ? undefined : claim.value,
    })
  }
  return entries
}
