import type { Handle } from 'asknown/client'
import { createContext, use } from 'react'
import type { Bearer } from '../../../src/model/credential.ts'
import { type Permission, rolesWith } from '../../../src/model/identity.ts'
import type { LocalScope } from '../../../src/model/scope.ts'
import { handlesFor } from './handles.ts'

export interface Session {
  identity: Bearer
  /** Whether the role has it. This only decides what is offered: the server decides what is done. */
  may(permission: Permission): boolean
  /** A handle with these fields added to the credential's scope. */
  handleIn(scope: LocalScope): Handle
  signOut(): void
}

export const SessionContext = createContext<Session | undefined>(undefined)

export function sessionOf(token: string, identity: Bearer, signOut: () => void): Session {
  return {
    identity,
    signOut,
    may: (permission) => rolesWith(permission).includes(identity.role),
    handleIn: handlesFor(token),
  }
}

export function useSession(): Session {
  const session = use(SessionContext)
  if (!session) throw new Error('Nobody is signed in.')
  return session
}
