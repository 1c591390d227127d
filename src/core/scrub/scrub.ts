import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { unfinished, unlessFault } from '../../model/errors.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import type { Call } from '../gate/call.ts'
import type { Recorder } from '../log/recorder.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import { unlearnErased } from './unlearn.ts'

/** Notes, in the commit that deletes something for good, that its bytes are still to be cleared. */
export function oweScrub(state: TenantState, { names = false } = {}): void {
  state.erasures++
  if (names) state.lastNameErasure = state.erasures
}

/**
 * Puts the tenant's events in the log, clears erased bytes out of the files, and says whether it
 * finished. A scrub that is owed stays owed until one succeeds, also across a crash.
 */
export function scrub(
  services: Scrubber,
  tenant: string,
  lockTimeoutMs?: number,
): Promise<boolean> {
  const { places, scrubs, prose, wordings } = services.runtime
  prose.clear()
  wordings.clear()
  const work = (): Promise<boolean> => scrubNow(services, tenant, lockTimeoutMs)
  // Files are rewritten whole, so these take turns, and one serves all the erasures that wait.
  return places.store.isLocal ? scrubs(work) : work()
}

export interface Scrubber {
  runtime: Runtime
  recorder: Recorder
}

async function scrubNow(
  { runtime, recorder }: Scrubber,
  tenant: string,
  lockTimeoutMs?: number,
): Promise<boolean> {
  const { memory } = contentsOf(runtime)
  const { erasures, scrubbedErasures, lastNameErasure } = await memory.read(
    tenant,
    async ({ state }) => state,
  )
  // Only after the count: the outbox holds names, and must be rid of every erasure that is counted.
  await recorder.settle(tenant, lockTimeoutMs)
  const isUnlearned = await unlessFault(unlearnErased(runtime, tenant, lockTimeoutMs))
  if (erasures === scrubbedErasures) return isUnlearned !== false
  if (!(await memory.scrub(lockTimeoutMs))) return false
  if (lastNameErasure > scrubbedErasures && !(await runtime.log.scrub(lockTimeoutMs))) return false
  if (!isUnlearned) return false
  await unlessFault(
    memory.write(
      tenant,
      async ({ state }) => {
        state.scrubbedErasures = Math.max(state.scrubbedErasures, erasures)
      },
      { durable: false, lockTimeoutMs },
    ),
  )
  return true
}

const UNSCRUBBED =
  "the store's files, since another program is reading them or the disk is full, until the store is next opened"

const UNOPENED = 'the learning store, which cannot be opened: see "doctor"'

export const scrubbing = z.object({
  /** Whether the bytes are gone too, and not only the rows. */
  scrubbed: z.boolean(),
  /** If they are not, where they may still be. */
  remains: z.array(z.string()),
})

/** Scrubs after a call's erasure, and says where erased data may still be. */
export async function finishErasure(call: Call): Promise<z.output<typeof scrubbing>> {
  const { runtime } = call
  const finished = await scrub(call, call.caller.tenant).catch(
    unfinished('The memories are erased, but the erasure is not finished'),
  )
  const residue = unique([...contentsOf(runtime).memory.residue(), ...runtime.log.residue()])
  const where = runtime.learning instanceof Error ? UNOPENED : UNSCRUBBED
  const remains = finished ? residue : [where, ...residue]
  return { scrubbed: remains.length === 0, remains }
}
