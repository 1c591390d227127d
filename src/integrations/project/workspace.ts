import type { Handle } from '../../core/handle/handle.ts'
import { type Origin, weaker } from '../../model/origin.ts'
import type { Scope } from '../../model/scope.ts'

/** The actor for memories that are imported from a project's sources. */
export const FILLER = 'init'

/** A working tree, with access to its project's memory. */
export interface Workspace {
  root: string
  scope: Scope
  /** An owner's handle in `scope`, by default the workspace's. On a server, the token decides the actor and the role. */
  as(actor: string, scope?: Scope): Handle
  /** On a server, the token's identity. */
  bearer: { actor: string; role: string } | undefined
}

/** `origin`, weakened to the strongest origin that the server's token may use. */
export function originIn({ bearer }: Pick<Workspace, 'bearer'>, origin: Origin): Origin {
  return bearer && bearer.role !== 'owner' ? weaker(origin, 'agent') : origin
}

export function actorIn({ bearer }: Workspace): string {
  return bearer?.actor ?? FILLER
}
