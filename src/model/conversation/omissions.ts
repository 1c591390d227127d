import type { ErrorCode } from '../errors.ts'
import { inDigits, LIMITS } from '../limits.ts'

/**
 * Why a message, or part of it, cannot be stored. A client that detects the problem drops the content and sends the key
 * as the message's `leftOut`, so the store reports it exactly as if it had detected the problem itself.
 */
export const OMISSIONS = {
  role: {
    code: 'INVALID_INPUT',
    message: 'must be a text, or a message whose role is user, assistant, tool or system.',
  },
  content: { code: 'INVALID_INPUT', message: 'must have content or parts.' },
  json: { code: 'INVALID_INPUT', message: 'must be plain data, as JSON can hold it.' },
  size: {
    code: 'TOO_LARGE',
    message: `text: must be at most ${inDigits(LIMITS.textBytes)} bytes of UTF-8; shorten or split it`,
  },
  request: {
    code: 'TOO_LARGE',
    message: 'does not fit in one request beside the others; send fewer messages at a time',
  },
} as const satisfies Record<string, { code: ErrorCode; message: string }>

export type Omission = keyof typeof OMISSIONS

export function isOmission(value: unknown): value is Omission {
  return typeof value === 'string' && Object.hasOwn(OMISSIONS, value)
}
