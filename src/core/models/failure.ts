import { AsknownError, type ErrorCode } from '../../model/errors.ts'

/** A failed model call. `INVALID_INPUT` means that this request or its answer is at fault, not the provider. */
export class ModelFailure extends AsknownError {
  /** In milliseconds, if the provider said. Infinite if retrying soon cannot help. */
  readonly retryAfter: number | undefined

  constructor(code: ErrorCode, message: string, retryAfter?: number, options?: ErrorOptions) {
    super(code, message, options)
    this.retryAfter = retryAfter
  }
}

/** The provider's rate limit was reached, which is not the request's fault. */
export class RateLimited extends ModelFailure {}

/** The provider's retry delay in milliseconds, if the error or one of its causes has one. */
export function waitAskedBy(error: unknown): number | undefined {
  if (
    error instanceof ModelFailure &&
    error.code === 'UNAVAILABLE' &&
    Number.isFinite(error.retryAfter)
  )
    return error.retryAfter
  return error instanceof AsknownError ? waitAskedBy(error.cause) : undefined
}
