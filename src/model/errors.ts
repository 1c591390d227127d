export const ERROR_CODES = [
  'INVALID_INPUT',
  'TOO_LARGE',
  'NOT_FOUND',
  'FORBIDDEN',
  'CONFLICT',
  'ERASED',
  'UNAVAILABLE',
  'CORRUPT',
] as const

export type ErrorCode = (typeof ERROR_CODES)[number]

/** Every failure. The message names the cause and the remedy, and never quotes memory text. */
export class AsknownError extends Error {
  override readonly name = 'AsknownError'
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** A fault is a failure of the store, and says nothing about whether the request was valid. */
export function isFault(error: unknown): boolean {
  return error instanceof AsknownError && ['UNAVAILABLE', 'CORRUPT'].includes(error.code)
}

/** A refusal is an error caused by the request, such as invalid input or a missing permission. */
export function isRefusal(error: unknown): error is AsknownError {
  return error instanceof AsknownError && !isFault(error)
}

/** For work that will be retried later: a fault returns `undefined`, and any other error is rethrown. */
export async function unlessFault<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work
  } catch (error) {
    if (isFault(error)) return undefined
    throw error
  }
}

/** Runs `work`, and returns its refusal in place of throwing it. */
export function orRefusal<T>(work: () => T): T | AsknownError {
  try {
    return work()
  } catch (error) {
    if (isRefusal(error)) return error
    throw error
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of an error from Node or from a database driver. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

/** An error handler for a step that runs after a commit. The message says that the commit itself succeeded. */
export function unfinished(what: string): (cause: unknown) => never {
  return (cause) => {
    throw new AsknownError('UNAVAILABLE', `${what}: call this again. ${messageOf(cause)}`, {
      cause,
    })
  }
}

export function withoutRefusals<T>(steps: readonly (T | AsknownError)[]): T[] {
  return steps.filter((step): step is T => !(step instanceof AsknownError))
}

/** Returns undefined if the work ends in a refusal. */
export function unlessRefused<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (isRefusal(error)) return undefined
    throw error
  })
}
