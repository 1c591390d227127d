import { unique } from '../../model/collections.ts'
import { unlessFault } from '../../model/errors.ts'
import type { Delivered } from '../../storage/audit/deliveries.ts'
import type { Call } from '../gate/call.ts'

const READ = new WeakMap<Call, Promise<Delivered[]>>()

/**
 * What the caller was recently shown, newest first. It is read from the log once per call, so call this before taking
 * the store's lock. If the log is unavailable, the list is empty and the write continues.
 */
export function seenBy(call: Call): Promise<Delivered[]> {
  const { runtime, caller } = call
  const read = async (): Promise<Delivered[]> => {
    const all = await unlessFault(
      runtime.log.glance(caller.tenant, ({ deliveries }) =>
        deliveries.to(caller.actor, caller.scope.user, runtime.clock()),
      ),
    )
    // An owner's reads for the whole tenant were not shown to the model that serves one user.
    return (all ?? []).filter(({ scope }) => !caller.oversees || scope.user === caller.scope.user)
  }
  const seen = READ.get(call) ?? read()
  READ.set(call, seen)
  return seen
}

/** Records the fingerprints of external texts that the caller has read, skipping those already recorded. */
export async function noteOutside(call: Call, fingerprints: readonly string[]): Promise<void> {
  if (fingerprints.length === 0) return
  const { runtime, caller } = call
  const { actor, scope, tenant } = caller
  const known = new Set((await seenBy(call)).map(({ fingerprint }) => fingerprint)).add('')
  const at = runtime.clock()
  const fresh = unique(fingerprints)
    .filter((fingerprint) => !known.has(fingerprint))
    .map((fingerprint) => ({
      id: runtime.newEventId(),
      at,
      actor,
      scope,
      memories: [],
      fingerprint,
    }))
  if (fresh.length > 0)
    await runtime.log.write(tenant, async ({ deliveries }) => deliveries.add(fresh), {
      durable: false,
    })
}
