import { type Handle, open, type Role, type Store } from 'asknown'
import { setting } from './settings'

let opening: Promise<Store> | undefined

/** One store for the process, opened on first use, and again if the database was down then. */
export function theStore(): Promise<Store> {
  opening ??= open({
    location: setting('DATABASE_URL'),
    secret: setting('ASKNOWN_SECRET'),
    background: false,
  }).catch((error: unknown) => {
    opening = undefined
    throw error
  })
  return opening
}

export async function memoryOf(user: string, role: Role = 'agent'): Promise<Handle> {
  return (await theStore()).as({ actor: 'chat', role, scope: { user } })
}
