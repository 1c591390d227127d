import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { unfinished, unlessFault } from '../../model/errors.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import type { Call } from '../gate/call.ts'
import type { Recorder } from '../log/recorder.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import { unlearnErased } from './unlearn.ts'

/** Records, in the commit that deletes data for good, that the data's bytes still need scrubbing. */
export function oweScrub(state: TenantState, { names = false } = {}): void {
  state.erasures++
  if (names) state.lastNameErasure = state.erasures
}

/**
 * Drains the tenant's outbox into the log, clears erased bytes from the files, and returns whether it finished. A
 * pending scrub stays pending until one succeeds, even across a crash.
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
  // SQLite files are rewritten whole, so scrubs run one at a time, and one scrub covers all waiting erasures.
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
  // Settle after reading the count: the outbox contains names, and must be emptied of every counted erasure.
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
