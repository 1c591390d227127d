import { ROLES, type Role } from '../../model/identity.ts'
import type { ServerSettings } from './options.ts'

export const METADATA_PATH = '/.well-known/oauth-protected-resource'

/** The claims in which providers put OAuth's scopes. */
const SCOPE_CLAIMS = ['scope', 'scp']
/** Clients are told to ask for the weakest role that suffices. */
const WEAKEST_FIRST: readonly Role[] = ['reader', 'auditor', 'agent', 'owner']

type Provider = ServerSettings['jwt']

/** The RFC 9728 metadata that tells a client where to get a credential. */
export function resourceMetadata(resource: string, jwt: Provider): object {
  const scopes = jwt?.scopes ?? scopesOf(jwt, ROLES)
  return {
    resource,
    resource_name: 'Asknown',
    bearer_methods_supported: ['header'],
    ...(jwt && { authorization_servers: [jwt.issuer] }),
    ...(scopes.length > 0 && { scopes_supported: scopes }),
  }
}

/** Whether a client can get another role by asking for another scope. */
export function hasScopedRoles(jwt: Provider): boolean {
  return !jwt?.scopes && scopesOf(jwt, ROLES).length > 0
}

/**
 * The `WWW-Authenticate` header of RFC 6750. It names the OAuth scope of the weakest of `roles` or, by
 * default, the scope that a model needs to use every tool.
 */
export function challenge(
  jwt: Provider,
  metadata: string,
  error: 'invalid_token' | 'insufficient_scope' | undefined,
  roles?: readonly Role[],
): Record<string, string> {
  const wanted = roles
    ? WEAKEST_FIRST.filter((role) => roles.includes(role))
    : (['agent', 'reader'] as const)
  const [least] = wanted.flatMap((role) => scopesOf(jwt, [role]))
  const scope = jwt?.scopes?.join(' ') ?? least
  const fields = Object.entries({ error, scope, resource_metadata: metadata })
  const written = fields.flatMap(([name, value]) => (value ? `${name}="${value}"` : []))
  return { 'WWW-Authenticate': `Bearer ${written.join(', ')}` }
}

/** The scopes that stand for these roles, if the role is read from the scopes. */
function scopesOf(jwt: Provider, roles: readonly Role[]): string[] {
  if (!jwt || !SCOPE_CLAIMS.includes(jwt.claims.role)) return []
  if (!jwt.roles) return [...roles]
  return Object.entries(jwt.roles).flatMap(([scope, role]) => (roles.includes(role) ? scope : []))
}
