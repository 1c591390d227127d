import type { Memory } from '../../model/memory.ts'
import type { Draft } from '../../model/memory-input.ts'
import { isStronger, type Origin } from '../../model/origin.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Instant } from '../../model/time.ts'
import { datesOf } from './claims.ts'
import type { Precedents, Twin } from './precedents.ts'
import type { Prepared } from './prepare.ts'

/** The memory that already says all that a write does, if there is one. */
export function duplicateOf(
  write: Prepared,
  precedents: Precedents,
  { origin, clearance, now }: { origin: Origin; clearance: Clearance; now: Instant },
): Memory | undefined {
  const { draft } = write
  const isOwnRecord = draft.kind === 'turn' || draft.form !== undefined
  if (isOwnRecord || draft.replaces !== undefined || write.correction) return undefined
  const matches = (twin: Twin): boolean => {
    const { memory, cites } = twin
    return (
      !memory.form &&
      hasDatesOf(draft, memory, now) &&
      hasClaimDatesOf(write, twin) &&
      !precedents.changed.has(memory.id) &&
      // The kind of a proposal is only a guess.
      (draft.kind === memory.kind || draft.propose === true) &&
      (draft.private ?? false) === memory.private &&
      clearance.admits(memory) &&
      !isStronger(origin, memory.origin) &&
      draft.cites.length === cites.length &&
      draft.cites.every((id) => cites.includes(id)) &&
      !wouldChangeFact(write, twin, precedents)
    )
  }
  return precedents.twins.get(write.likeness)?.find(matches)?.memory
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

function hasClaimDatesOf({ claims }: Prepared, twin: Twin): boolean {
  return claims.every((claim) => {
    const { validFrom, validUntil } = datesOf(claim, twin.memory)
    return twin.claims.some(
      (made) =>
        made.validFrom === validFrom &&
        made.validUntil === validUntil &&
        made.fact === claim.fixed.fact &&
        made.value === claim.fixed.value,
    )
  })
}

/** An undated claim starts now, so it is news if anything has come after its twin's. */
function wouldChangeFact(
  { draft, claims }: Prepared,
  twin: Twin,
  { lastClaims }: Precedents,
): boolean {
  if ((draft.validFrom ?? draft.observedAt) !== undefined || twin.isPending) return false
  return claims.some(
    (claim) =>
      claim.draft.validFrom === undefined &&
      (twin.isOutdated || (lastClaims.get(claim.fixed.fact) ?? twin.memory.id) !== twin.memory.id),
  )
}
