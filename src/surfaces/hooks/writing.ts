import type { Handle } from '../../core/handle/handle.ts'
import { projectAround } from '../../integrations/git/project.ts'
import { open } from '../../integrations/open.ts'
import type { Workspace } from '../../integrations/project/workspace.ts'
import { connect } from '../client/connect.ts'
import { ServerConnection } from '../client/connection.ts'
import type { HookClient } from './client.ts'

export interface HookWriting extends Workspace {
  host: string
  /** A handle with the host's agent role, for text that its agent wrote. */
  agent: Handle
}

/** Opens the store with full handles, which takes several times as long as `visit`. */
export async function withWriting<T>(
  client: HookClient,
  work: (writing: HookWriting) => Promise<T>,
): Promise<T> {
  const { address, migrate, server, identity } = client
  const { scope = {}, checkout = '.', timeZone, actor: host } = identity
  const root = client.root ?? checkout
  client.allowTime()
  projectAround(checkout, { pin: true })
  if (server) {
    const bearer = await new ServerConnection(server).identity()
    const as = (): Handle => connect({ ...server, scope, timeZone })
    const agent = connect({ ...server, scope, timeZone, role: 'agent' })
    return work({ root, scope: { ...bearer.scope, ...scope }, bearer, host, as, agent })
  }
  const store = await open({ ...address, migrate, background: false })
  try {
    const as = (actor: string, own = scope): Handle =>
      store.as({ ...identity, actor, scope: own, role: 'owner', checkout: root })
    return await work({ root, scope, bearer: undefined, host, as, agent: store.as(identity) })
  } finally {
    await store.close()
  }
}
