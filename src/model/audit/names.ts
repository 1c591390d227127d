import { type LocalScope, scopeKey } from '../scope.ts'
import { commitment } from './event.ts'

/** The name of an actor or of a scope. The chain contains only the name's id, so the name can be erased. */
export interface Name {
  /** Empty in the name of a scope. */
  actor: string
  /** Empty in the name of an actor. */
  scope: LocalScope
}

export interface SaltedName extends Name {
  id: string
  salt: string
}

function nameKey({ actor, scope }: Name): string {
  return JSON.stringify(actor) + scopeKey(scope)
}

/** The id is a commitment, so a name can be erased but not swapped for another. */
export function nameId(salt: string, name: Name): string {
  return commitment(salt, nameKey(name)).slice(0, 22)
}
