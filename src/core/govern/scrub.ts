import { unlessFault } from '../../model/errors.ts'
import { contentsOf, type Runtime } from '../gate/runtime.ts'

export interface ScrubOptions {
  /** Whether the latest erasure may have taken names out of the log. */
  names: boolean
  patience?: number
}

/**
 * Clears erased bytes out of the files, and says whether that is done. The store counts the
 * erasures that a scrub has covered, so one that was interrupted is finished at the next open.
 */
export async function scrub(
  runtime: Runtime,
  tenant: string,
  options: ScrubOptions,
): Promise<boolean> {
  const { memory } = contentsOf(runtime)
  const { names, patience } = options
  const { erasures, scrubbedErasures } = await memory.read(tenant, async ({ state }) => state)
  const owed = erasures - scrubbedErasures
  if (owed === 0) return true
  if (!(await memory.scrub(patience))) return false
  if ((names || owed > 1) && !(await runtime.log.scrub(patience))) return false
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
