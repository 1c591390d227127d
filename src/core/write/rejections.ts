import type { Claim } from '../../model/facts/claim.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { type LocalScope, scopeKey, widen } from '../../model/scope.ts'

/** The digest under which a rejected value is remembered. It applies in all of one user's scopes, and to no other user. */
export function valueDigest(
  keys: Keys,
  { user }: LocalScope,
  { fact, op, value = '' }: Pick<Claim, 'fact' | 'op' | 'value'>,
): string {
  return keys.statement([fact, user ?? ''], op === 'end' ? `end ${value}` : value)
}

/** The digest under which a rejected text is remembered. A new session or another agent does not bypass it. */
export function textDigest(keys: Keys, tenant: string, scope: LocalScope, text: string): string {
  return keys.statement([tenant, scopeKey(widen(scope, ['agent', 'session']))], text)
}
