import { groupBy } from '../collections.ts'
import { fateOf, isVoiding, type Mark } from '../marks/marks.ts'
import type { Instant } from '../time.ts'
import type { Claim, Point } from './claim.ts'
import type { Definition } from './definition.ts'

/** Everything stored about one subject and key, in the scopes that one reader sees. */
export interface KeyRecord {
  subject: string
  key: string
  claims: readonly Claim[]
  /** By memory. */
  marks: ReadonlyMap<string, readonly Mark[]>
  definitions: readonly Definition[]
}

/** A claim that counts, as it was known at some time. */
export interface ClaimEntry extends Point {
  claim: Claim
  /** When the claim expires: its own end date, or the start of its replacement if that is earlier. */
  until: Instant
  /** Absent on a blank, which keeps its position in time and has no value. */
  value: string | undefined
}

/** The claims that were recorded and accepted by `knownAt`, and not voided by then. */
export function entriesAt(
  { claims, marks }: KeyRecord,
  { knownAt, includePrivate }: { knownAt: Instant; includePrivate: boolean },
): ClaimEntry[] {
  const entries: ClaimEntry[] = []
  const corrected: Corrected[] = []
  for (const claim of claims) {
    if (claim.recordedAt > knownAt) continue
    const { retraction, replacement, hold, archival, duplicate } = fateOf(
      marks.get(claim.memory) ?? [],
      knownAt,
    )
    const replacedFrom = replacement?.from ?? Infinity
    if (retraction?.type === 'correct' && retraction.other)
      corrected.push([claim, retraction.other])
    if ((claim.held && hold) || (retraction && isVoiding(retraction)) || duplicate) continue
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
  return corrected.length > 0 ? entries.concat(placesTaken(corrected, entries)) : entries
}

/** A voided claim, and the id of the memory that corrected the claim's memory. */
type Corrected = [claim: Claim, by: string]

/**
 * When a correction has a different origin from the claim that it corrects, adds a blank for that origin where the
 * correction starts. Otherwise the origin's value from before the mistake could outrank the correction.
 */
function placesTaken(
  corrected: readonly Corrected[],
  entries: readonly ClaimEntry[],
): ClaimEntry[] {
  const successors = new Map(corrected.map(([{ memory }, by]) => [memory, by]))
  const byMemory = groupBy(entries, ({ claim }) => claim.memory)
  return corrected.flatMap(([{ origin, conditions }, by]) => {
    const chain = new Set([by])
    for (const id of chain) chain.add(successors.get(id) ?? id)
    return [...chain]
      .flatMap((id) => byMemory.get(id) ?? [])
      .filter(({ claim }) => claim.origin !== origin && claim.conditions === conditions)
      .map((entry) => ({ ...entry, claim: { ...entry.claim, origin }, value: undefined }))
  })
}
