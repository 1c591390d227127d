import { AsknownError } from '../../model/errors.ts'
import type { Opening } from './place.ts'

/** Whether a database needs migrating. Throws if its format is too new, or is old while `migrate` is off. */
export function needsMigration(
  name: string,
  found: number,
  latest: number,
  { migrate }: Opening,
): boolean {
  if (found > latest) {
    const cause = `${name} has format ${found}, which is newer than this release reads (${latest}).`
    throw new AsknownError('UNAVAILABLE', `${cause} Upgrade Asknown.`)
  }
  if (found < latest && !migrate) {
    const cause = `${name} has format ${found}, and this release needs format ${latest}.`
    throw new AsknownError('UNAVAILABLE', `${cause} Run "asknown migrate".`)
  }
  return found < latest
}
