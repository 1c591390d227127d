import * as z from 'zod'
import { callerOf, type Identity } from '../model/identity.ts'
import { time } from '../model/time.ts'
import { validate } from '../model/validation.ts'
import { address } from './address.ts'
import { createHandle, type Handle } from './handle.ts'
import { start } from './start.ts'

const openOptions = address.extend({
  /** Whether to create or update the tables if need be. If not, such a store is refused. */
  migrate: z.boolean().default(true),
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

  /** Waits for the calls under way, then closes what `open` opened. */
  close(): Promise<void>
}

/**
 * Opens a store, or creates it. Any number of processes can have one open at once.
 *
 * @example
 * const store = await open({ location: './memory' })
 */
export async function open(options: OpenOptions): Promise<Store> {
  const { clock = () => new Date(), migrate, ...where } = validate(openOptions, options)
  const { gate, close } = await start(where, {
    migrate,
    clock: () => validate(clockReading, { clock: clock() }).clock,
  })
  let closing: Promise<void> | undefined
  return {
    as(identity) {
      const caller = callerOf(identity)
      return createHandle((operation, request) => gate.pass(operation, caller, request))
    },
    close() {
      closing ??= close()
      return closing
    },
  }
}
