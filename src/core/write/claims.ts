import { AsknownError } from '../../model/errors.ts'
import { type Claim, type ClaimDraft, defaultSubject } from '../../model/facts/claim.ts'
import { writeConditions } from '../../model/facts/condition.ts'
import { type KeyRules, typeOf } from '../../model/facts/definition.ts'
import type { Caller } from '../../model/identity.ts'
import { canonical } from '../../model/json.ts'
import type { Keys } from '../../model/keys/keys.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { depthOf, type LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import { valueDigest } from './rejections.ts'

type Content = 'subject' | 'key' | 'op' | 'value' | 'conditions' | 'priority'

/** The parts of a claim that depend on neither its memory's dates nor the store. */
export interface PreparedClaim {
  draft: ClaimDraft
  fixed: Pick<Claim, Content | 'fact' | 'topic' | 'depth'>
  /** If a reviewer has rejected any of these digests, the claim waits for review. */
  rejectedAs: string[]
}

export function prepareClaim(
  draft: ClaimDraft,
  scope: LocalScope,
  { caller, keys }: { caller: Caller; keys: Keys },
): PreparedClaim {
  const { subject = defaultSubject(caller.scope), key, op, priority } = draft
  const fact = keys.fact(caller.tenant, subject, key)
  const fixed = {
    subject,
    key,
    op,
    value: draft.value === undefined ? undefined : canonical(draft.value),
    conditions: writeConditions(draft),
    priority,
    fact,
    topic: keys.topic(fact, scope),
    depth: depthOf(scope),
  }
  const rejectedAs = [scope, {}].map((where) => valueDigest(keys, where, fixed))
  return { draft, fixed, rejectedAs }
}

export function datesOf(
  { draft }: PreparedClaim,
  memory: Pick<Memory, 'validFrom' | 'validUntil'>,
): { validFrom: Instant; validUntil: Instant | undefined } {
  return {
    validFrom: draft.validFrom ?? memory.validFrom,
    validUntil: draft.validUntil ?? memory.validUntil,
  }
}

export function checkClaim(
  claim: PreparedClaim,
  position: number,
  memory: Memory,
  rules: KeyRules | undefined,
): void {
  const refuse = (field: string, message: string): never => {
    throw new AsknownError('INVALID_INPUT', `claims[${position}].${field}: ${message}`)
  }
  const { op, value } = claim.draft
  const { validFrom, validUntil } = datesOf(claim, memory)
  if (validUntil !== undefined && validUntil <= validFrom)
    refuse('validUntil', "must be after validFrom. Each defaults to the memory's.")
  if (op === 'override' && validUntil === undefined)
    refuse('validUntil', "an override needs one. Give it, or use op 'set'.")
  if (op === 'end' && value !== undefined && !rules?.many)
    refuse(
      'value',
      'an end takes no value, unless the key is defined as many-valued. Leave it out.',
    )
  if (value !== undefined && rules?.type && typeOf(value) !== rules.type)
    refuse('value', `the key's definition takes the type ${rules.type}, and not ${typeOf(value)}.`)
}

/** Equal for the same claims in any order, whatever their dates. */
export function signatureOf(claims: readonly Pick<Claim, Content>[]): string {
  const spelled = claims.map(({ subject, key, op, value, conditions, priority }) =>
    JSON.stringify([subject, key, op, value, conditions, priority]),
  )
  return spelled.sort().join()
}
