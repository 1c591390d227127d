import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { AsknownError } from '../../model/errors.ts'
import { toFault } from './faults.ts'
import { OWNER_ONLY_FILE } from './folder.ts'

export const LOG_FILE = 'audit.db'

/**
 * A store whose log is kept apart says so in a file, so that a forgotten option cannot start a
 * second log. The path in it is never followed: a copy of the store would write to the same log.
 */
export function noteWhereLogIs(folder: string, logFolder: string): void {
  const note = join(folder, 'audit-location.txt')
  try {
    if (logFolder !== folder) {
      if (!existsSync(note)) writeFileSync(note, logFolder, { mode: OWNER_ONLY_FILE })
    } else if (existsSync(note) && !existsSync(join(folder, LOG_FILE))) {
      throw new AsknownError(
        'INVALID_INPUT',
        `This store's audit log is kept apart, and was in ${readFileSync(note, 'utf8')}. Give ` +
          'that folder as the "audit" option, as --audit or in ASKNOWN_AUDIT.',
      )
    }
  } catch (error) {
    throw toFault(error, note)
  }
}
