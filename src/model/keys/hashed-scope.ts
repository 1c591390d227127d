import { buildScope, type LocalScope, SCOPE_FIELDS } from '../scope.ts'

/** Replaces a scope's names with keyed hashes, or the reverse. */
export type ScopeMapping = (scope: LocalScope) => LocalScope

/** Undoes `hashScope` for the names that these scopes have. Any other name is left out. */
export function unhasherFor(scopes: readonly LocalScope[], hashScope: ScopeMapping): ScopeMapping {
  const names = new Map<string | undefined, string | undefined>()
  for (const scope of scopes) {
    const hashed = hashScope(scope)
    for (const field of SCOPE_FIELDS) names.set(hashed[field], scope[field])
  }
  return (hashed) => buildScope((field) => names.get(hashed[field]))
}
