import type * as z from 'zod'
import { AsknownError } from './errors.ts'
import { type Caller, callerOf, identity, narrow } from './identity.ts'
import { isWholeTenant, SCOPE_FIELDS, type Scope, scope, scopeField } from './scope.ts'
import { listOf } from './validation.ts'
import { UTC, type Zone } from './zone.ts'

const scopeFields = listOf(scopeField, SCOPE_FIELDS.length)

/** The identity that a credential grants to its bearer. */
export const bearer = identity.omit({ checkout: true, timeZone: true }).extend({
  scope: scope.default({}),
  allowAcross: scopeFields.default([]),
  /** The scope fields that a request may set, if the credential leaves them open. Default: none. */
  narrow: scopeFields.default([]),
})
export type Bearer = z.output<typeof bearer>

/** A token or a JWT that has been verified. */
export interface Credential {
  bearer: Bearer
  /** The token's id, for the audit log. A JWT has none. */
  token?: string
  /** The git checkout against which anchors are checked. Only for a caller on the store's own machine. */
  checkout?: string
}

/** Why authentication failed. */
export type Rejection =
  | 'missing'
  | 'malformed'
  | 'unknown'
  | 'expired'
  | 'revoked'
  | 'erased'
  | 'signature'
  | 'issuer'
  | 'audience'
  | 'role'
  | 'claims'
  | 'overreach'

/** How a request asks for less access than its credential grants. */
export interface Narrowing {
  scope: Scope
  /** An owner then acts as an agent. Any other role stays as it is. */
  asAgent: boolean
  zone?: Zone | undefined
}

/**
 * The scope fields that a request may set. Setting a field also exposes what is shared under that value, such as
 * another user's memories, so it needs a grant. An owner or auditor of a whole tenant can access all of that anyway.
 */
export function openFieldsOf(from: Bearer): Bearer['narrow'] {
  const reachesAll = ['owner', 'auditor'].includes(from.role) && isWholeTenant(from.scope)
  return SCOPE_FIELDS.filter(
    (field) => from.scope[field] === undefined && (reachesAll || from.narrow.includes(field)),
  )
}

export function callerFor(credential: Credential, asked?: Narrowing): Caller {
  const { bearer: from, token, checkout } = credential
  const { narrow: _, ...own } = from
  const { scope: given = {}, asAgent = false, zone = UTC } = asked ?? {}
  const role = asAgent && own.role === 'owner' ? 'agent' : own.role
  const open = openFieldsOf(from)
  const closed = SCOPE_FIELDS.find(
    (field) =>
      given[field] !== undefined && own.scope[field] === undefined && !open.includes(field),
  )
  if (closed) {
    const remedy = `Leave it out, or use a token that was made with --narrow ${closed}.`
    throw new AsknownError('FORBIDDEN', `scope.${closed}: the credential may not set it. ${remedy}`)
  }
  const caller = callerOf({ ...own, role, checkout })
  const scope = narrow(caller, given)
  return { ...caller, scope, zone, token, servesAnyUser: from.narrow.includes('user') }
}
