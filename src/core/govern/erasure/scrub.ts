import { unique } from '../../../model/collections.ts'
import { unlessFault } from '../../../model/errors.ts'
import type { TenantState } from '../../../storage/memory/tenants.ts'
import type { Recorder } from '../../audit/recorder.ts'
import { contentsOf, type Runtime } from '../../gate/runtime.ts'

/** Notes, in the commit that deletes something for good, that its bytes are still to be cleared. */
export function oweScrub(state: TenantState, { names = false } = {}): void {
  state.erasures++
  if (names) state.lastNameErasure = state.erasures
}

/**
 * Puts the tenant's events in the log, clears erased bytes out of the files, and says whether it
 * finished. A scrub that is owed stays owed until one succeeds, also across a crash.
 */
export async function scrub(
  { runtime, recorder }: { runtime: Runtime; recorder: Recorder },
  tenant: string,
  patience?: number,
): Promise<boolean> {
  const { memory } = contentsOf(runtime)
  const { erasures, scrubbedErasures, lastNameErasure } = await memory.read(
    tenant,
    async ({ state }) => state,
  )
  // Only after the count: the outbox holds names, and must be rid of every erasure that is counted.
  await recorder.settle(tenant, patience)
  if (erasures === scrubbedErasures) return true
  if (!(await memory.scrub(patience))) return false
  if (lastNameErasure > scrubbedErasures && !(await runtime.log.scrub(patience))) return false
  await unlessFault(
    memory.write(
      tenant,
      async ({ state }) => {
        state.scrubbedErasures = Math.max(state.scrubbedErasures, erasures)
      },
      { durable: false, patience },
    ),
  )
  return true
}

const UNSCRUBBED =
  "the store's files, since another program is reading them or the disk is full, until the store is next opened"

/** Where erased data may still be, after a scrub that did or did not finish. */
export function remainsAfter(runtime: Runtime, finished: boolean): string[] {
  const residue = unique([...contentsOf(runtime).memory.residue, ...runtime.log.residue])
  return finished ? residue : [UNSCRUBBED, ...residue]
}
