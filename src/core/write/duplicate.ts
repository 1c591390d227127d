import { unique } from '../../model/collections.ts'
import { type Caller, isBeyondUser } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import { hasSameWriter, type Memory } from '../../model/memory/memory.ts'
import type { Draft } from '../../model/memory/memory-input.ts'
import { isStronger, type Origin } from '../../model/origin.ts'
import type { Instant } from '../../model/time.ts'
import { datesOf } from './claims.ts'
import type { Precedents, Twin } from './precedents.ts'
import type { Prepared } from './prepare.ts'

/** The existing memory that the write duplicates, if any. */
export function duplicateOf(
  write: Prepared,
  precedents: Precedents,
  { origin, clock, caller }: { origin: Origin; clock: Instant; caller: Caller },
): Twin | undefined {
  const { draft } = write
  const isOwnRecord = draft.kind === 'turn' || draft.form !== undefined
  if (isOwnRecord || draft.replaces !== undefined || write.correction) return undefined
  const matches = (twin: Twin): boolean => {
    const { memory, cites } = twin
    return (
      !memory.form &&
      // An import cannot read a quarantined passage, and so sends it again on every run.
      (!twin.isQuarantined || (draft.ref !== undefined && draft.ref === memory.ref)) &&
      hasDatesOf(draft, memory, clock) &&
      hasClaimDatesOf(write, twin) &&
      !precedents.changed.has(memory.id) &&
      // The kind of a proposal is only a guess.
      (draft.kind === memory.kind || draft.propose === true) &&
      (draft.private ?? false) === memory.private &&
      !isStronger(origin, memory.origin) &&
      draft.cites.length === cites.length &&
      draft.cites.every((id) => cites.includes(id)) &&
      !wouldChangeFact(write, twin, precedents) &&
      mayTag(caller, twin, draft)
    )
  }
  return precedents.twins.get(write.likeness)?.find(matches)
}

/**
 * Whether to keep a duplicate as a row of its own, which a mark hides from recalls and lists. The row has its own
 * author and scope of origin, and so survives when the first writer is undone or its scope is erased. It is kept if it
 * has a new tag, or a new writer that was not shown the original.
 */
export function addsTo(
  twin: Twin,
  { draft }: Prepared,
  { actor, scope }: Caller,
  { wasShown }: { wasShown: boolean },
): boolean {
  const isOwn = (said: Memory): boolean => hasSameWriter(said, { actor, scope })
  const isNewWriter = ![twin.memory, ...twin.duplicates].some(isOwn)
  return (isNewWriter && !wasShown) || newTagsFor(twin, draft).length > 0
}

function allTagsOf({ memory, duplicates }: Twin): string[] {
  return unique([memory, ...duplicates].flatMap(({ tags }) => tags))
}

function newTagsFor(twin: Twin, { tags }: Draft): string[] {
  const present = allTagsOf(twin)
  return unique(tags).filter((tag) => !present.includes(tag))
}

/**
 * Tags decide which rules apply, so one user may not tag a memory that other users share.
 * A write that may not add its tags, or would exceed their limit, becomes a new memory.
 */
function mayTag(caller: Caller, twin: Twin, draft: Draft): boolean {
  const added = newTagsFor(twin, draft).length
  if (added === 0) return true
  return !isBeyondUser(caller, twin.memory) && allTagsOf(twin).length + added <= LIMITS.tags
}

function hasDatesOf(
  { observedAt, validFrom, validUntil }: Draft,
  memory: Memory,
  clock: Instant,
): boolean {
  const start = validFrom ?? observedAt
  return (
    (observedAt === undefined || observedAt === memory.observedAt) &&
    (start === undefined ? memory.validFrom <= clock : start === memory.validFrom) &&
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

/** An undated claim starts now, so it is not a duplicate if another claim has followed its twin's. */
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
