import * as z from 'zod'
import { AsknownError } from './errors.ts'
import { ORIGINS, type Origin } from './origin.ts'
import {
  DEFAULT_TENANT,
  type LocalScope,
  type Reach,
  SCOPE_FIELDS,
  type Scope,
  type ScopeField,
  scope,
  scopeField,
} from './scope.ts'
import { filled, identifier, validate } from './validation.ts'
import { timeZone, UTC, type Zone } from './zone.ts'

export const ROLES = ['owner', 'agent', 'reader', 'auditor'] as const
export type Role = (typeof ROLES)[number]

export type Permission = 'read' | 'write' | 'review' | 'erase' | 'govern' | 'audit' | 'administer'

interface Grants {
  permissions: readonly Permission[]
  /** The origins that the caller may set on a write. The first is the default. */
  origins: readonly Origin[]
  /** The scope fields that the caller may drop from a write. */
  across: readonly ScopeField[]
  /** Whether the caller can access private memories, and those of narrower scopes within its own. */
  oversees: boolean
}

const WEAK: readonly Origin[] = ['agent', 'external']

/** What each role may do. Whatever is not here, or in an access rule, is denied. */
const GRANTS: Record<Role, Grants> = {
  owner: {
    permissions: ['read', 'write', 'review', 'erase', 'govern', 'audit', 'administer'],
    origins: ORIGINS,
    across: SCOPE_FIELDS,
    oversees: true,
  },
  agent: {
    permissions: ['read', 'write'],
    origins: WEAK,
    across: ['agent', 'session'],
    oversees: false,
  },
  reader: { permissions: ['read'], origins: WEAK, across: [], oversees: false },
  auditor: { permissions: ['audit'], origins: WEAK, across: [], oversees: false },
}

/** A purpose is written into the audit chain, which cannot be erased, so it must be a label and not free text. */
export const purpose = z
  .string()
  .regex(/^[\w.:-]{1,64}$/, 'must be a label of up to 64 letters, digits and . : _ -')
  .toLowerCase()

export const identity = z.strictObject({
  /** Who is calling. It is recorded on every memory and event. */
  actor: identifier,
  role: z.enum(ROLES),
  /** Default: the whole default tenant. */
  scope: scope.exactOptional(),
  /** Scope fields that an agent may drop with `across`, besides `agent` and `session`. */
  allowAcross: z.array(scopeField).optional(),
  /** What the handle is for, such as `support`. Access rules can match on it, and it is logged. */
  purpose: purpose.optional(),
  /** A folder in a git checkout, against which anchors are created and checked. Default: none. */
  checkout: filled(z.string()).optional(),
  /** The time zone for dates, such as `Europe/Paris`, or `local` for this machine's. Default: UTC. */
  timeZone: timeZone.optional(),
})

/** Who is calling. The host sets this; no argument of an operation can. */
export type Identity = z.input<typeof identity>

/** An identity that has been checked, with what its role grants. */
export interface Caller extends Grants {
  actor: string
  role: Role
  tenant: string
  scope: LocalScope
  purpose: string | undefined
  checkout: string | undefined
  zone: Zone
  /** The scope fields that the host lets the caller drop, whatever its role. */
  allowAcross: readonly ScopeField[]
  /** The caller's credential may narrow `user`, so each request says which user it is for. */
  servesAnyUser?: boolean
  /** The id of the token that the caller presented to the server. */
  token?: string | undefined
}

export function callerOf(input: Identity): Caller {
  const { actor, role, purpose, checkout, allowAcross = [], ...given } = validate(identity, input)
  const { tenant = DEFAULT_TENANT, ...local } = given.scope ?? {}
  const grants = GRANTS[role]
  const across = [...grants.across, ...allowAcross]
  return {
    ...grants,
    across,
    allowAcross,
    actor,
    role,
    tenant,
    scope: local,
    purpose,
    checkout,
    zone: given.timeZone ?? UTC,
  }
}

export function rolesWith(permission: Permission): Role[] {
  return ROLES.filter((role) => GRANTS[role].permissions.includes(permission))
}

/** The memories that `list` and lookups by id can access. */
export function reachOf(caller: Caller): Reach {
  return { scope: caller.scope, within: caller.oversees, private: caller.oversees }
}

/** For an option that only an owner may set. */
export function expectOverseer({ oversees }: Caller, option: string): void {
  if (!oversees)
    throw new AsknownError('FORBIDDEN', `${option}: only an owner may set it. Ask without it.`)
}

/** The caller's scope, narrowed by the given one. */
export function narrow(caller: Caller, given: Scope, name = 'scope'): LocalScope {
  const own: Scope = { tenant: caller.tenant, ...caller.scope }
  const fields = Object.keys(given) as (keyof Scope)[]
  const foreign = fields.find((field) => own[field] !== undefined && own[field] !== given[field])
  if (foreign) {
    const cause = `${name}.${foreign}: it differs from the caller's own.`
    throw new AsknownError('FORBIDDEN', `${cause} Use a handle whose scope includes it.`)
  }
  const { tenant: _, ...narrowed } = { ...own, ...given }
  return narrowed
}

/** A field that the caller would have to drop to write in this scope, and may not. */
export function undroppable(caller: Caller, target: LocalScope): ScopeField | undefined {
  return SCOPE_FIELDS.find(
    (field) =>
      target[field] === undefined &&
      (caller.scope[field] !== undefined || (field === 'user' && caller.servesAnyUser)) &&
      !caller.across.includes(field),
  )
}

/**
 * Whether changing or erasing a memory would affect users other than the caller's own. An owner may drop `user`
 * from its own writes, but one user may change a memory that all users read only if it was written from that user's
 * scope, or the host allows it.
 */
export function isBeyondUser(
  { scope: { user }, allowAcross }: Caller,
  memory: { scope: LocalScope; writtenFrom?: LocalScope | undefined },
): boolean {
  if (user === undefined) return false
  if (memory.scope.user !== undefined) return memory.scope.user !== user
  return memory.writtenFrom?.user !== user && !allowAcross.includes('user')
}

/** The refusal of a call that another role may make. */
export class RoleRefusal extends AsknownError {
  readonly #permission: Permission

  constructor(role: Role, operation: string, permission: Permission) {
    const remedy = `It takes the role ${rolesWith(permission).join(' or ')}.`
    super('FORBIDDEN', `The role ${role} may not call ${operation}. ${remedy}`)
    this.#permission = permission
  }

  get roles(): Role[] {
    return rolesWith(this.#permission)
  }
}
