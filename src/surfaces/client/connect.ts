import type { Handle } from '../../core/handle/handle.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Scope } from '../../model/scope.ts'
import { type Envelope, ServerConnection, type ServerOptions } from './connection.ts'
import { encodeFor, encodeScope, encodeZone, newKey } from './encode.ts'
import { remoteHandle } from './remote-handle.ts'

/** Options that narrow a handle to less than its credential allows. */
export interface NarrowOptions {
  /** Fields to add to the credential's scope. The credential must allow each one. */
  scope?: Scope
  /** With this, an owner's credential acts as an agent. */
  role?: 'agent' | undefined
  /** The time zone for dates, such as `Europe/Paris`, or `local` for this machine's. Default: UTC. */
  timeZone?: string | undefined
}

export interface ConnectOptions extends ServerOptions, NarrowOptions {}

/**
 * A handle on a server's store. It is cheap, and nothing is sent until the first call.
 *
 * @example
 * const memory = connect({ url: 'https://memory.example.com', token, scope: { user: 'alice' } })
 */
export function connect(options: ConnectOptions): Handle {
  const connection = new ServerConnection(options)
  const { url, token, timeout, retries, fetch, ...narrowing } = options
  const envelope = envelopeOf(narrowing)
  return remoteHandle(async (operation, request) =>
    connection.post(operation, encodeFor(operation, request), { ...envelope, key: newKey() }),
  )
}

/** Rejects unknown options: a mistake such as `user` outside `scope` would leave the handle wider than intended. */
export function envelopeOf(options: NarrowOptions): Envelope {
  const { scope, role, timeZone, ...rest } = options
  const [unknown] = Object.keys(rest)
  if (unknown !== undefined) {
    const remedy = 'The token says who is calling, and scope and role can narrow that.'
    throw new AsknownError('INVALID_INPUT', `unknown field ${JSON.stringify(unknown)}. ${remedy}`)
  }
  if (role !== undefined && role !== 'agent')
    throw new AsknownError('INVALID_INPUT', 'role: must be agent. The token gives any other.')
  return {
    scope: 'scope' in options ? encodeScope(scope as Scope) : undefined,
    role,
    timeZone: encodeZone(timeZone),
  }
}
