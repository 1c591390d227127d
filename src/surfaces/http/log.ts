import { AsknownError } from '../../model/errors.ts'

/** Contains only ids, codes and numbers: no memory text or names, since erasure cannot reach a log. */
export interface LogEntry {
  level: 'info' | 'warn' | 'error'
  event: string
  [field: string]: unknown
}

export type Log = (entry: LogEntry) => void

export const logAsJson: Log = (entry) => {
  console.log(JSON.stringify({ time: new Date().toISOString(), ...entry }))
}

/** Another library's error message may quote its input, so only the error's name and stack frames are logged. */
export function traceOf(error: unknown): Record<string, unknown> {
  if (error instanceof AsknownError) return { code: error.code, detail: error.message }
  if (!(error instanceof Error)) return {}
  const frames = error.stack?.replace(error.message, '').match(/(?<=^ {4}at ).*/gm)
  return { error: error.name, frames }
}
