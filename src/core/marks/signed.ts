import type { NewMark } from '../../model/marks/marks.ts'
import type { Instant } from '../../model/time.ts'
import type { Call } from '../gate/call.ts'
import { authorityOf } from './authority.ts'

/** The author and time fields for a mark that the caller makes now, with its strongest origin. */
export function signed(
  { caller }: Pick<Call, 'caller'>,
  now: Instant,
): Pick<NewMark, 'actor' | 'origin' | 'at'> {
  return { actor: caller.actor, origin: authorityOf(caller), at: now }
}
