import type { Handle } from 'asknown/client'
import type { LocalScope } from '../../../src/model/scope.ts'
import { envelopeOf } from '../../../src/surfaces/client/connect.ts'
import { ServerConnection, ServerError } from '../../../src/surfaces/client/connection.ts'
import { encodeFor, newKey } from '../../../src/surfaces/client/encode.ts'
import { remoteHandle } from '../../../src/surfaces/client/remote-handle.ts'
import { SERVER_URL } from './server.ts'

/** Whether a request that failed so may have been carried out all the same. */
export function isInDoubt(error: unknown): boolean {
  return error instanceof ServerError && error.code === 'UNAVAILABLE'
}

/**
 * Makes the handles of one session. A request keeps its idempotency key until it has had an answer,
 * so a change that is sent twice is made once, and the second try gets the first one's result.
 */
export function handlesFor(token: string): (scope: LocalScope) => Handle {
  const connection = new ServerConnection({ url: SERVER_URL, token })
  const unanswered = new Map<string, string>()
  return (scope) => {
    const envelope = envelopeOf({ scope })
    return remoteHandle(async (operation, request) => {
      const body = encodeFor(operation, request)
      const name = JSON.stringify([operation, envelope.scope, body])
      const key = unanswered.get(name) ?? newKey()
      unanswered.set(name, key)
      try {
        const result = await connection.post(operation, body, { ...envelope, key })
        unanswered.delete(name)
        return result
      } catch (error) {
        if (!isInDoubt(error)) unanswered.delete(name)
        throw error
      }
    })
  }
}
