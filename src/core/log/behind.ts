import { AsknownError } from '../../model/errors.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'

export const BEHIND_LOG =
  'The store is behind its audit log: it was emptied, deleted or rolled back, or is an old copy. ' +
  'Restore the newest backup, or run "asknown restore" to accept the loss.'

/** The tenants whose store lacks commits that the log has, whether or not a call has noticed. */
export async function tenantsBehind(runtime: Runtime): Promise<string[]> {
  // Read the log first: a commit reaches the log after the store.
  const logged = await runtime.log.lastCommits()
  const stored = await contentsOf(runtime).memory.progress()
  return [...logged].flatMap(([tenant, lastCommit]) => {
    const { lastEvent = 0, isBehind = false } = stored.get(tenant) ?? {}
    return isBehind || lastEvent < lastCommit ? tenant : []
  })
}

/** The error for a change that restoring a newer backup could not replay, and so would undo. */
export function restoreFirst(): AsknownError {
  return new AsknownError('CORRUPT', `Nothing was changed. ${BEHIND_LOG} Then call this again.`)
}
