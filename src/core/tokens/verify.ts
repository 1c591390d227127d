import type { Credential, Rejection } from '../../model/credential.ts'
import type { Caller } from '../../model/identity.ts'
import { DEFAULT_TENANT } from '../../model/scope.ts'
import type { Services } from '../gate/call.ts'
import { contentsOf } from '../runtime/runtime.ts'
import { type TokenLabel, termsOf } from './token.ts'

/** Reads the token's row on every request, so a revocation takes effect immediately on every server. */
export async function verifyToken(
  { runtime, ledger }: Services,
  { id, tenant, digest }: TokenLabel,
): Promise<Credential | Rejection> {
  const { keys } = contentsOf(runtime)
  // Catch up first, because an old copy of the store may not have the token's revocation yet.
  const store = await ledger.currentStore(tenant)
  const [stored] = await store.read(({ tokens }) => tokens.byIds([id]))
  if (stored?.digest !== digest) return 'unknown'
  if (stored.ended) return stored.ended
  const { id: _, createdAt: __, expiresAt, ...bearer } = termsOf(keys, stored)
  return runtime.clock() < expiresAt ? { bearer, token: id } : 'expired'
}

/** Whatever was verified about a rejected caller. */
export type Suspect = Partial<Pick<Caller, 'actor' | 'role' | 'tenant' | 'scope' | 'token'>>

/** Logs `count` rejected requests as one audit event. */
export function recordRejection(
  { runtime, recorder }: Services,
  { actor = 'unknown', role, tenant = DEFAULT_TENANT, scope = {}, token }: Suspect,
  { reason, count }: { reason: Rejection; count: number },
): Promise<void> {
  return recorder.append(tenant, [
    {
      id: runtime.newEventId(),
      at: runtime.clock(),
      action: 'authenticate',
      outcome: 'FORBIDDEN',
      actor,
      role: role ?? 'none',
      scope,
      detail: { token, how: reason, count },
    },
  ])
}
