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
  /** Puts off the hook's deadline, for the seldom case that it has to write. */
  allowTime(): void
}

/** How long a hook spends on embedding what commands have saved since the last, in milliseconds. */
const CATCH_UP = 600

/** Opens the store for one operation, through the gate. A handle would load all the others. */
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
    // An embedder that fails here fails in the recall too, which goes on without it.
    if (models)
      await unlessFault(
        runtime.workers.drain(Date.now() + CATCH_UP, { only: 'embedding', ifPending: true }),
      )
    return (await gate.pass(operation, caller, request)) as z.output<Output>
  } finally {
    await close()
  }
}

/** The branch whose handoff is this user's. Teammates on a server share a scope and their branches' names, so there it has a mark of this machine's account. */
export function branchFor({ root, server }: HookClient): string | undefined {
  const branch = root && branchAt(root)
  return server ? `${branch ?? 'HEAD'} ${keyOf(hostname() + homedir()).slice(0, 8)}` : branch
}
