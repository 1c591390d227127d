import { homedir, hostname } from 'node:os'
import type * as z from 'zod'
import type { Operation } from '../../core/gate/operation.ts'
import type { ModelSet } from '../../core/models/model.ts'
import { start } from '../../core/start.ts'
import { checkoutAround } from '../../integrations/git/checkout.ts'
import { branchAt } from '../../integrations/git/git.ts'
import type { Following } from '../../integrations/project/following.ts'
import { keyOf } from '../../integrations/project/following.ts'
import { unlessFault } from '../../model/errors.ts'
import { callerOf, type Identity } from '../../model/identity.ts'
import { ServerConnection, type ServerOptions } from '../client/connection.ts'
import { encode, encodeScope, encodeZone, newKey } from '../client/encode.ts'

export interface HookClient {
  address: { location: string; audit: string | undefined; schema: string | undefined }
  migrate: boolean
  /** Set if the location is a server's. */
  server: ServerOptions | undefined
  identity: Identity
  /** The top of the working tree, if there is one. */
  root: string | undefined
  following: Following
  models(): Promise<ModelSet | undefined>
  /** Extends the hook's deadline, for the rare case that it has to write. */
  allowTime(): void
}

/** Milliseconds that a hook may spend embedding memories that commands have saved since the previous hook. */
const CATCH_UP = 600

/** Opens the store and runs one operation through the gate. A full handle would load the code of every operation. */
export async function visit<Input extends z.ZodType, Output extends z.ZodType>(
  { address, migrate, server, identity, ...client }: HookClient,
  operation: Operation<Input, Output>,
  request: z.input<Input>,
  { byMeaning = false, redacts = false } = {},
): Promise<z.output<Output>> {
  if (server) {
    const envelope = {
      scope: encodeScope(identity.scope ?? {}),
      role: 'agent',
      timeZone: encodeZone(identity.timeZone),
      key: newKey(),
    }
    return (await new ServerConnection(server).post(
      operation.name,
      encode(request),
      envelope,
    )) as z.output<Output>
  }
  const caller = callerOf(identity)
  const models = byMeaning ? await client.models() : undefined
  const isRemote = models?.embedder?.local === false
  const redact =
    isRemote || redacts ? (await import('../../model/secrets/redaction.ts')).redactText : undefined
  const settings = { migrate, clock: Date.now, checkoutAround, models, redact }
  const { gate, runtime, close } = await start(address, settings)
  try {
    // Ignore an embedder failure here: the recall hits the same failure and continues without the embedder.
    if (models)
      await unlessFault(
        runtime.workers.drain(Date.now() + CATCH_UP, { only: 'embedding', ifPending: true }),
      )
    return (await gate.pass(operation, caller, request)) as z.output<Output>
  } finally {
    await close()
  }
}

/**
 * The branch name under which this user's handoff is saved. On a server, teammates share a scope and
 * branch names, so a hash of the host name and home folder is appended.
 */
export function branchFor({ root, server }: HookClient): string | undefined {
  const branch = root && branchAt(root)
  return server ? `${branch ?? 'HEAD'} ${keyOf(hostname() + homedir()).slice(0, 8)}` : branch
}
