import { createMcpHandler } from '@modelcontextprotocol/server'
import type { Delivery } from '../../core/gate/delivery.ts'
import type { Gate } from '../../core/gate/gate.ts'
import { contentsOf } from '../../core/runtime/runtime.ts'
import type { Started } from '../../core/start.ts'
import { handleFor } from '../../core/store.ts'
import { type Credential, callerFor } from '../../model/credential.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import { RoleRefusal } from '../../model/identity.ts'
import { scopeKey } from '../../model/scope.ts'
import { createMcpServer } from '../mcp/server.ts'
import { HEADERS } from './protocol.ts'

/**
 * Answers one MCP request, statelessly. A model never acts as an owner: an owner's credential is
 * narrowed to the agent role, and only the user's own review verdicts run as the owner.
 */
export async function answerMcp(
  store: Started,
  { credential, caller, delivery }: { credential: Credential; caller: Caller; delivery: Delivery },
  { request, body, canStepUp }: { request: Request; body: unknown; canStepUp: boolean },
): Promise<Response> {
  // Batches, which the protocol has dropped, would bypass the rate limit.
  if (Array.isArray(body)) throw new AsknownError('INVALID_INPUT', 'Send one message a request.')
  if ((delivery.key ?? delivery.madeAt ?? delivery.unerasedSince) !== undefined) {
    const cause = `${HEADERS.key}, ${HEADERS.madeAt} and ${HEADERS.unerasedSince} are for the routes under /v1.`
    throw new AsknownError('INVALID_INPUT', `${cause} Leave them out.`)
  }
  const { tenant, scope, actor } = caller
  let refusal: RoleRefusal | undefined
  const gate: Pick<Gate, 'pass'> = {
    pass: (...call) =>
      store.gate.pass(...call).catch((error: unknown) => {
        if (error instanceof RoleRefusal) refusal = error
        throw error
      }),
  }
  const parties = {
    memory: handleFor(gate, callerFor(credential, { scope, asAgent: true })),
    reviewer: caller.oversees ? handleFor(store.gate, caller) : undefined,
  }
  // Derive the key from the store, since the user's answer may reach a different server.
  const stateKey = contentsOf(store.runtime)
    .keys.for('verdicts', tenant, scopeKey(scope), actor)
    .export()
  const create = () => createMcpServer(async () => parties, { stateKey })
  const response = await createMcpHandler(create, { maxSubscriptions: 0 }).fetch(request, {
    parsedBody: body,
  })
  if (!canStepUp || caller.permissions.includes('write')) return response

  // A client asks its user for a wider OAuth scope only after an HTTP 403, not after a tool error.
  await response.clone().arrayBuffer()
  if (refusal) throw refusal
  return response
}
