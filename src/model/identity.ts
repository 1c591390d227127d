import * as z from 'zod'
import { AsknownError } from './errors.ts'
import { ORIGINS, type Origin } from './origin.ts'
import {
  DEFAULT_TENANT,
  type LocalScope,
  type Reach,
  SCOPE_FIELDS,
  type ScopeField,
  scope,
  scopeField,
} from './scope.ts'
import { identifier, validate } from './validation.ts'

const ROLES = ['owner', 'agent', 'reader', 'auditor'] as const
export type Role = (typeof ROLES)[number]

export type Permission = 'read' | 'write' | 'review' | 'erase' | 'audit' | 'administer'

interface Grants {
  permissions: readonly Permission[]
  /** The origins it may put on a write. The first is the default. */
  origins: readonly Origin[]
  /** The scope fields it may drop from a write. */
  across: readonly ScopeField[]
  /** Whether it reaches private memories, and everything within its scope. */
  oversees: boolean
}

/** What each role may do. Whatever is not here is denied. */
const GRANTS: Record<Role, Grants> = {
  owner: {
    permissions: ['read', 'write', 'review', 'erase', 'audit', 'administer'],
    origins: ORIGINS,
    across: SCOPE_FIELDS,
    oversees: true,
  },
  agent: {
    permissions: ['read', 'write'],
    origins: ['agent', 'external'],
    across: ['agent', 'session'],
    oversees: false,
  },
  reader: { permissions: ['read'], origins: [], across: [], oversees: false },
  auditor: { permissions: ['audit'], origins: [], across: [], oversees: false },
}

const identity = z.strictObject({
  /** Who is calling. It is recorded on every memory and event. */
  actor: identifier,
  role: z.enum(ROLES),
  /** Default: the whole default tenant. */
  scope: scope.exactOptional(),
  /** Scope fields that an agent may drop with `across`, besides `agent` and `session`. */
  allowAcross: z.array(scopeField).optional(),
})

/** Who is calling. The host sets this; no argument of an operation can. */
export type Identity = z.input<typeof identity>

/** An identity that has been checked, with what its role grants. */
export interface Caller extends Grants {
  actor: string
  role: Role
  tenant: string
  scope: LocalScope
}

export function callerOf(input: Identity): Caller {
  const { actor, role, allowAcross = [], ...given } = validate(identity, input)
  const { tenant = DEFAULT_TENANT, ...local } = given.scope ?? {}
  const grants = GRANTS[role]
  const across = [...grants.across, ...allowAcross]
  return { ...grants, across, actor, role, tenant, scope: local }
}

export function rolesWith(permission: Permission): Role[] {
  return ROLES.filter((role) => GRANTS[role].permissions.includes(permission))
}

/** What `list` and calls by id reach. */
export function reachOf(caller: Caller): Reach {
  return { scope: caller.scope, within: caller.oversees, private: caller.oversees }
}

/** For an option that only an owner may set. */
export function expectOverseer({ oversees }: Caller, option: string): void {
  if (!oversees)
    throw new AsknownError('FORBIDDEN', `${option}: only an owner may set it. Ask without it.`)
}
