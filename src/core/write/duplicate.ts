import type { Memory } from '../../model/memory.ts'
import type { Draft } from '../../model/memory-input.ts'
import { isStronger, type Origin } from '../../model/origin.ts'
import { type Reach, reaches } from '../../model/scope.ts'
import type { Standing } from '../../model/standing/standing.ts'
import type { Instant } from '../../model/time.ts'
import { makesSameClaims } from './claims.ts'
import type { Precedents, Twin } from './precedents.ts'
import type { Prepared } from './prepare.ts'

const MATCHABLE: readonly Standing[] = ['current', 'stale', 'pending']

/** The memory that already says all that a write does, if there is one. */
export function duplicateOf(
  write: Prepared,
  precedents: Precedents,
  { origin, reach, now }: { origin: Origin; reach: Reach; now: Instant },
): Memory | undefined {
  const { draft } = write
  if (draft.kind === 'turn' || draft.replaces !== undefined || write.correction) return undefined
  const matches = (twin: Twin): boolean => {
    const { memory, cites } = twin
    return (
      MATCHABLE.includes(twin.standing) &&
      !precedents.changed.has(memory.id) &&
      hasDatesOf(draft, memory, now) &&
      draft.kind === memory.kind &&
      (draft.private ?? false) === memory.private &&
      reaches(reach, memory) &&
      !isStronger(origin, memory.origin) &&
      draft.cites.length === cites.length &&
      draft.cites.every((id) => cites.includes(id)) &&
      makesSameClaims(write.claims, memory, twin.claims) &&
      !wouldChangeFact(write, twin, precedents)
    )
  }
  return precedents.twins.get(write.digest)?.find(matches)?.memory
}

function hasDatesOf(
  { observedAt, validFrom, validUntil }: Draft,
  memory: Memory,
  now: Instant,
): boolean {
  const start = validFrom ?? observedAt
  return (
    (observedAt === undefined || observedAt === memory.observedAt) &&
    (start === undefined ? memory.validFrom <= now : start === memory.validFrom) &&
    validUntil === memory.validUntil
  )
}

/** An undated claim starts now, so it is news if anything has come after its twin's. */
function wouldChangeFact(
  { draft, claims }: Prepared,
  twin: Twin,
  { lastClaims }: Precedents,
): boolean {
  if ((draft.validFrom ?? draft.observedAt) !== undefined || twin.standing === 'pending')
    return false
  return claims.some(
    (claim) =>
      claim.draft.validFrom === undefined &&
      (twin.isOutdated || (lastClaims.get(claim.fixed.fact) ?? twin.memory.id) !== twin.memory.id),
  )
}
