import { parseDetail } from '../../model/audit/event.ts'
import type { Runtime } from '../runtime/runtime.ts'

/** The public keys that a tenant's log records as having become the store's signing key, oldest first. */
export function loggedSigningKeys({ log }: Runtime, tenant: string): Promise<string[]> {
  return log.read(tenant, async ({ events }) => {
    const keys: string[] = []
    for await (const { detail } of events.matching({ scope: {}, having: 'signingKey' })) {
      const key = parseDetail(detail)?.signingKey
      if (key !== undefined) keys.push(key)
    }
    return keys
  })
}
