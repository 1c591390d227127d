import * as z from 'zod'
import { AsknownError } from '../model/errors.ts'
import { callerOf, type Identity } from '../model/identity.ts'
import { newEventId, newMemoryId } from '../model/ids.ts'
import { time } from '../model/time.ts'
import { filled, validate } from '../model/validation.ts'
import { openFolder } from '../storage/sqlite/open.ts'
import { Recorder } from './audit/recorder.ts'
import { Gate } from './gate/gate.ts'
import type { Runtime } from './gate/runtime.ts'
import { completeErasures } from './govern/ledger.ts'
import { createHandle, type Handle } from './handle.ts'

const folder = filled(z.string()).refine((path) => !path.includes('\0'), 'must not hold a NUL')

const openOptions = z.strictObject({
  /** The store's folder, which is created if need be. A leading `~` is the home folder. */
  location: folder,
  /** A folder of its own for the audit log. Default: the store's. */
  audit: folder.optional(),
  /** Takes the place of the key file. Use at least 32 random bytes, and the same every time. */
  secret: filled(z.string()).optional(),
  clock: z
    .custom<() => Date>((value) => typeof value === 'function', 'must be a function')
    .optional(),
})
export type OpenOptions = z.input<typeof openOptions>

const clockReading = z.object({ clock: time })

export interface Store {
  /**
   * A handle for one caller. It is cheap, so make one for each request.
   *
   * @example
   * const memory = store.as({ actor: 'support-bot', role: 'agent', scope: { user: 'alice' } })
   */
  as(identity: Identity): Handle

  /** Waits for the calls under way, then closes the files. */
  close(): Promise<void>
}

/**
 * Opens a store, or creates it. Any number of processes can have one open at once.
 *
 * @example
 * const store = await open({ location: './memory' })
 */
export async function open(options: OpenOptions): Promise<Store> {
  const { clock = () => new Date(), ...where } = validate(openOptions, options)
  const storage = await openFolder(where)
  const runtime: Runtime = {
    log: storage.log,
    contents: storage.contents,
    clock: () => validate(clockReading, { clock: clock() }).clock,
    newMemoryId,
    newEventId,
  }
  const recorder = new Recorder(runtime)
  try {
    await completeErasures(runtime, recorder)
  } catch (error) {
    if (error instanceof AsknownError && error.code === 'CORRUPT') {
      runtime.contents = error
    } else {
      await storage.close()
      throw error
    }
  }

  const gate = new Gate(runtime, recorder)
  let closing: Promise<void> | undefined
  return {
    as(identity) {
      const caller = callerOf(identity)
      return createHandle((operation, request) => gate.pass(operation, caller, request))
    },
    close() {
      closing ??= gate
        .close()
        .then(() => recorder.close())
        .finally(() => storage.close())
      return closing
    },
  }
}
