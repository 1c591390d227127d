import { AsknownError, type ErrorCode } from '../../model/errors.ts'

/** How a call to a model failed. `INVALID_INPUT` blames the one request or its answer. */
export class ModelFailure extends AsknownError {
  /** In milliseconds, if the provider said. Infinite if trying again soon cannot help. */
  readonly retryAfter: number | undefined

  constructor(code: ErrorCode, message: string, retryAfter?: number, options?: ErrorOptions) {
    super(code, message, options)
    this.retryAfter = retryAfter
  }
}

/** The provider takes no more requests for now, which is no fault of the request. */
export class RateLimited extends ModelFailure {}

/** How many milliseconds a provider has asked to be left alone for, if that is behind the error. */
export function waitAskedBy(error: unknown): number | undefined {
  if (
    error instanceof ModelFailure &&
    error.code === 'UNAVAILABLE' &&
    Number.isFinite(error.retryAfter)
  )
    return error.retryAfter
  return error instanceof AsknownError ? waitAskedBy(error.cause) : undefined
}
