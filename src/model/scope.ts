import * as z from 'zod'
import { identifier } from './validation.ts'

export const DEFAULT_TENANT = 'default'

/** The fields that narrow a scope inside its tenant. */
export const SCOPE_FIELDS = ['user', 'project', 'agent', 'session'] as const
export type ScopeField = (typeof SCOPE_FIELDS)[number]

/** A scope without its tenant, which is known from the context. */
export type LocalScope = Partial<Record<ScopeField, string>>

/** Who may see a memory: everyone whose own scope sets each of these fields to the same value. */
export interface Scope extends LocalScope {
  tenant?: string
}

// A field that is present but undefined is probably a bug in the caller, and must not widen the scope.
const field = identifier.exactOptional()

export const scope = z.strictObject({
  tenant: field,
  user: field,
  project: field,
  agent: field,
  session: field,
})

export const scopeField = z.enum(SCOPE_FIELDS)

/** Whether `inner` sets every field that `outer` sets, to the same value. */
export function isWithin(inner: LocalScope, outer: LocalScope): boolean {
  return SCOPE_FIELDS.every((name) => outer[name] === undefined || outer[name] === inner[name])
}

/** Whether some scope is within both. */
export function isCompatible(a: LocalScope, b: LocalScope): boolean {
  return isWithin({ ...b, ...a }, b)
}

export function isWholeTenant(of: LocalScope): boolean {
  return isWithin({}, of)
}

/** Whether the scope belongs to one user or one session. */
export function isPersonal({ user, session }: LocalScope): boolean {
  return user !== undefined || session !== undefined
}

/** Rebuilds a scope field by field, in a fixed order. A field mapped to nothing is left out. */
export function buildScope(value: (name: ScopeField) => string | undefined): LocalScope {
  const built: LocalScope = {}
  for (const name of SCOPE_FIELDS) {
    const mapped = value(name)
    if (mapped) built[name] = mapped
  }
  return built
}

export function widen(from: LocalScope, across: readonly ScopeField[]): LocalScope {
  return buildScope((name) => (across.includes(name) ? undefined : from[name]))
}

/** How many fields the scope sets. */
export function depthOf(of: LocalScope): number {
  return SCOPE_FIELDS.filter((name) => of[name] !== undefined).length
}

/** The scope itself and every wider scope. */
export function scopesSeenFrom(from: LocalScope): LocalScope[] {
  return SCOPE_FIELDS.filter((name) => from[name] !== undefined).reduce(
    (scopes, name) => scopes.flatMap((seen) => [seen, widen(seen, [name])]),
    [from],
  )
}

/** A string that is equal for equal scopes. */
export function scopeKey({ user, project, agent, session }: LocalScope): string {
  return JSON.stringify([user, project, agent, session])
}

/** The memories that a request may touch. */
export interface Reach {
  scope: LocalScope
  /** Whether narrower scopes within `scope` are included, in addition to what `scope` sees. */
  within: boolean
  private: boolean
  /** If set, the reach is the union of `scope` combined with each of these projects. */
  projects?: readonly string[] | undefined
}

/** Splits a reach into one reach for each of its `projects`. */
export function plainReaches({ projects, ...reach }: Reach): Reach[] {
  return projects?.map((project) => ({ ...reach, scope: { ...reach.scope, project } })) ?? [reach]
}

export function reaches(reach: Reach, target: { scope: LocalScope; private: boolean }): boolean {
  if (target.private && !reach.private) return false
  if (reach.projects) return plainReaches(reach).some((one) => reaches(one, target))
  return (
    isWithin(reach.scope, target.scope) || (reach.within && isWithin(target.scope, reach.scope))
  )
}

/** Whether someone could read a memory in `one` but not a memory in `other`. */
export function hasMoreReaders(one: Omit<Reach, 'within'>, other: Omit<Reach, 'within'>): boolean {
  return !isWithin(one.scope, other.scope) || (other.private && !one.private)
}

export const FIELDS_WITH_TENANT = ['tenant', ...SCOPE_FIELDS] as const

/** Builds a scope from command-line flags. */
export function scopeAmong(flags: Readonly<Partial<Record<keyof Scope, unknown>>>): Scope {
  const given = FIELDS_WITH_TENANT.filter((name) => typeof flags[name] === 'string')
  return Object.fromEntries(given.map((name) => [name, flags[name]]))
}

/** The scope widened to all projects. This is the only move that an agent can request. */
export function toAllProjects(from: LocalScope): LocalScope {
  return widen(from, ['project', 'session'])
}

/** The scope's user, if `user` is the only field that the scope sets. */
export function userOf(whole: LocalScope): string | undefined {
  return depthOf(whole) === 1 ? whole.user : undefined
}
