import { STATUS_CODES } from 'node:http'
import type { Rejection } from '../../model/credential.ts'
import { AsknownError, type ErrorCode } from '../../model/errors.ts'
import type { ProblemDetails } from './protocol.ts'

const STATUSES: Record<ErrorCode, number> = {
  INVALID_INPUT: 400,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  ERASED: 410,
  TOO_LARGE: 413,
  CORRUPT: 500,
  UNAVAILABLE: 503,
}

export const PROBLEM_TYPE = 'application/problem+json'

/** An error that needs a more specific HTTP status than its code implies, or extra headers. */
export class HttpError extends AsknownError {
  readonly status: number
  readonly headers: Record<string, string>

  constructor(
    status: number,
    code: ErrorCode,
    message: string,
    headers: Record<string, string> = {},
  ) {
    super(code, message)
    this.status = status
    this.headers = headers
  }
}

/** A rejected credential. It is logged as a rejection, not as a request. */
export class CredentialRefusal extends HttpError {}

/** A JWT that only lacks a role is valid, so signing in again would not help. */
export function statusOf(reason: Rejection): 401 | 403 {
  return reason === 'role' ? 403 : 401
}

const BUG = new HttpError(500, 'UNAVAILABLE', 'The server failed. Its log says where.')

export function toProblem(thrown: unknown): Response {
  const error = thrown instanceof AsknownError ? thrown : BUG
  const { code, message: detail } = error
  const { status = STATUSES[code], headers = {} } = error instanceof HttpError ? error : {}
  const title = STATUS_CODES[status] ?? ''
  const problem: ProblemDetails = { type: 'about:blank', title, status, detail, code }
  return Response.json(problem, { status, headers: { ...headers, 'Content-Type': PROBLEM_TYPE } })
}

export function wrongMethod(allowed: string): HttpError {
  return new HttpError(405, 'INVALID_INPUT', `This route takes only ${allowed}.`, {
    Allow: allowed,
  })
}
