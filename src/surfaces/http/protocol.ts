import type { ErrorCode } from '../../model/errors.ts'

// What the server and the client agree on. It imports no code, since the client runs anywhere.

export const HEADERS = {
  /** The fields that the request adds to its credential's scope, URL-encoded like a form. */
  scope: 'Asknown-Scope',
  role: 'Asknown-Role',
  timeZone: 'Asknown-Time-Zone',
  key: 'Idempotency-Key',
  madeAt: 'Asknown-Made-At',
  unerasedSince: 'Asknown-If-Unerased-Since',
} as const

export const IDENTITY_PATH = '/v1/identity'

/** Exchanges the `code` of a one-time link for a `token`. Only `asknown ui` and `asknown demo` serve it. */
export const SIGN_IN_PATH = '/v1/sign-in'

export function pathOf(operation: string): string {
  return `/v1/${operation.replace('.', '/')}`
}

/** An RFC 9457 problem, with the library's error code. */
export interface ProblemDetails {
  type: string
  title: string
  status: number
  detail: string
  code: ErrorCode
}
