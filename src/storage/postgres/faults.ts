import { AsknownError, codeOf, messageOf } from '../../model/errors.ts'
import { RolledBack } from '../sql/rolled-back.ts'

export const LOCK_TIMEOUT = '55P03'
const NO_PRIVILEGE = '42501'
const CONNECTION_EXCEPTION = '08'

/** A broken constraint, a missing table or column, or damaged data. No statement of ours causes one. */
const DAMAGE = /^(?:23...|42P01|42703|XX00[12])$/

/**
 * Converts a driver or server error to an `AsknownError`. The original is not kept as `cause`, because its other
 * fields may contain a row's text or the connection's password.
 */
export function toFault(error: unknown, name: string): AsknownError {
  const code = codeOf(error)
  const found = messageOf(error) || code
  if (DAMAGE.test(code)) {
    return new AsknownError('CORRUPT', `${name} is damaged (${found}). Restore a backup of it.`)
  }
  if (code === LOCK_TIMEOUT) {
    return new RolledBack(
      `${name} stayed locked by another process. Try again when that has finished.`,
    )
  }
  const remedy =
    code === NO_PRIVILEGE
      ? 'Grant that privilege to the role, or use a role that has it: for example, run "asknown migrate" as the owner.'
      : 'Check the URL and the server, and try again.'
  const message = `${name} cannot be used (${found}). ${remedy}`
  return isStatementError(error)
    ? new RolledBack(message)
    : new AsknownError('UNAVAILABLE', message)
}

/** Whether the server rejected a statement, and so certainly did not commit. After any other error it may have. */
export function isStatementError(error: unknown): boolean {
  return Object(error).severity === 'ERROR' && !codeOf(error).startsWith(CONNECTION_EXCEPTION)
}
