import type { Bearer } from '../../../src/model/credential.ts'
import { ServerConnection, ServerError } from '../../../src/surfaces/client/connection.ts'
import { type ProblemDetails, SIGN_IN_PATH } from '../../../src/surfaces/http/protocol.ts'

/** This script is one of the server's assets, wherever that is mounted. */
export const SERVER_URL = import.meta.url.replace(/\/assets\/[^/]*$/, '')

export function identify(token: string): Promise<Bearer> {
  return new ServerConnection({ url: SERVER_URL, token }).identity()
}

/** Uses up the code of a one-time link, for a token. */
export async function redeem(code: string): Promise<string> {
  const body = JSON.stringify({ code })
  const response = await fetch(SERVER_URL + SIGN_IN_PATH, { method: 'POST', body })
  const answer: unknown = await response.json()
  if (!response.ok) throw new ServerError(answer as ProblemDetails)
  return (answer as { token: string }).token
}

export function isSignedOut(error: unknown): error is ServerError {
  return error instanceof ServerError && error.status === 401
}
