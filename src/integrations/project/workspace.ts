import type { Handle } from '../../core/handle/handle.ts'
import { type Origin, weaker } from '../../model/origin.ts'
import type { Scope } from '../../model/scope.ts'

/** The actor of all that comes from a project's own sources. */
export const FILLER = 'init'

/** A working tree, and the way to its project's memory. */
export interface Workspace {
  root: string
  scope: Scope
  /** An owner's handle in that scope, or in another. On a server, the token decides the actor and the role. */
  as(actor: string, scope?: Scope): Handle
  /** On a server, what the token stands for. */
  bearer: { actor: string; role: string } | undefined
}

/** That origin, or the strongest that a server's token may give. */
export function originIn({ bearer }: Pick<Workspace, 'bearer'>, origin: Origin): Origin {
  return bearer && bearer.role !== 'owner' ? weaker(origin, 'agent') : origin
}

export function actorIn({ bearer }: Workspace): string {
  return bearer?.actor ?? FILLER
}
