import { SERVER_URL } from './server.ts'

// No cookie is used: a browser would send it along for other sites, and to other ports of localhost.

const KEY = `asknown token for ${SERVER_URL}`

export function storedToken(): string | undefined {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined
}

/** Unless it is to last, it ends with the tab. */
export function storeToken(token: string, lasts: boolean): void {
  dropToken()
  const storage = lasts ? localStorage : sessionStorage
  storage.setItem(KEY, token)
}

export function dropToken(): void {
  sessionStorage.removeItem(KEY)
  localStorage.removeItem(KEY)
}

// A tab's own storage is out of the others' reach.
const tabs = new BroadcastChannel(KEY)

export function signOutOtherTabs(): void {
  tabs.postMessage('sign out')
}

/** Returns the way to stop listening. */
export function onSignOutElsewhere(listener: () => void): () => void {
  tabs.addEventListener('message', listener)
  return () => tabs.removeEventListener('message', listener)
}
