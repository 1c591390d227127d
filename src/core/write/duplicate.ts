import type { Memory } from '../../model/memory.ts'
import type { Draft } from '../../model/memory-input.ts'
import { isStronger, type Origin } from '../../model/origin.ts'
import { type Reach, reaches } from '../../model/scope.ts'
import { standingAt } from '../../model/standing.ts'
import { type Instant, momentOf } from '../../model/time.ts'
import type { Twin } from './precedents.ts'

/** Whether a write says nothing that its twin, which has the same text and scope, does not. */
export function isDuplicate(
  draft: Draft,
  origin: Origin,
  { memory, cites }: Twin,
  { reach, now }: { reach: Reach; now: Instant },
): boolean {
  return (
    hasDatesOf(draft, memory, now) &&
    draft.kind !== 'turn' &&
    draft.kind === memory.kind &&
    draft.private === memory.private &&
    reaches(reach, memory) &&
    standingAt(memory, momentOf({}, now)) === 'current' &&
    !isStronger(origin, memory.origin) &&
    draft.cites.length === cites.length &&
    draft.cites.every((id) => cites.includes(id))
  )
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
