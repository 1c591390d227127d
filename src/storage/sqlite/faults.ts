import { AsknownError, codeOf, messageOf } from '../../model/errors.ts'
import { RolledBack } from '../sql/rolled-back.ts'

export function isBusy(error: unknown): boolean {
  return /^SQLITE_(?:BUSY|PROTOCOL)/.test(codeOf(error))
}

/** Whether an error from `toFault` was caused by a full disk. SQLite reports a quota or size limit as IOERR. */
export function isOutOfRoom(fault: unknown): boolean {
  return fault instanceof Error && /^SQLITE_(?:FULL|IOERR)/.test(codeOf(fault.cause))
}

/** Converts a SQLite or file system error to an `AsknownError`. Returns any other error unchanged. */
export function toFault(cause: unknown, path: string): unknown {
  const code = codeOf(cause)
  if (cause instanceof AsknownError || !/^(?:SQLITE_\w+|E[A-Z]+)$/.test(code)) return cause
  const found = messageOf(cause)
  // No statement breaks a constraint or misses a table, unless the file was changed from outside.
  if (/^SQLITE_(?:CORRUPT|NOTADB|CONSTRAINT|ERROR)/.test(code)) {
    const message = `${path} is damaged (${found}). Put a backup of it in its place.`
    return new AsknownError('CORRUPT', message, { cause })
  }
  if (isBusy(cause)) {
    const message = `${path} stayed locked by another process. Try again when that has finished.`
    return new RolledBack(message, { cause })
  }
  const message = `${path} cannot be used (${found}). Check the path, its permissions and the free disk space.`
  return new AsknownError('UNAVAILABLE', message, { cause })
}
