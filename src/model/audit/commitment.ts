import type { Claim } from '../facts/claim.ts'
import { canonical } from '../json.ts'
import type { OwnField } from '../memory/fields.ts'
import type { Memory } from '../memory/memory.ts'
import { SCOPE_FIELDS } from '../scope.ts'
import { commitment } from './event.ts'

/**
 * The fields that a commitment covers, in groups. Stored commitments depend on this order, so it must never change.
 * `form` is appended last, and only if it is set.
 */
const BOUND = {
  words: [
    'id',
    'text',
    'kind',
    'actor',
    'origin',
    'speaker',
    'thread',
    'ref',
    'tags',
    'metadata',
    'anchors',
  ],
  weights: ['importance', 'confidence', 'private'],
  times: ['observedAt', 'validFrom', 'validUntil', 'recordedAt'],
} as const

/**
 * Makes compilation fail for a field that is neither in `BOUND` nor listed here. A commitment does not cover
 * `writtenFrom` or `utcOffset`.
 */
type Unbound = Exclude<
  OwnField,
  (typeof BOUND)[keyof typeof BOUND][number] | 'scope' | 'form' | 'writtenFrom' | 'utcOffset'
>

/** A salted hash of a memory's content, author, times and scope. The audit log stores it in place of the memory. */
export function commitmentTo(
  salt: string,
  memory: Memory & Record<Unbound, never>,
  claims: readonly Claim[],
): string {
  const valuesOf = (names: readonly OwnField[]): unknown[] => names.map((name) => memory[name])
  const fields = [
    valuesOf(BOUND.words),
    valuesOf(BOUND.weights),
    SCOPE_FIELDS.map((field) => memory.scope[field]),
    valuesOf(BOUND.times),
    claims.map((claim) => [
      [claim.subject, claim.key, claim.op, claim.value, claim.conditions, claim.priority],
      [claim.origin, claim.validFrom, claim.validUntil],
    ]),
    ...(memory.form ? [canonical(memory.form)] : []),
  ]
  return commitment(salt, JSON.stringify(fields))
}
