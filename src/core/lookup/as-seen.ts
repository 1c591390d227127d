import { keyBy, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { Mark } from '../../model/marks/marks.ts'
import { isWithin } from '../../model/scope.ts'
import { trueStart } from '../../model/timekeeping.ts'
import type { Formed } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { withInherited } from './inheritance.ts'

/**
 * Marks by memory, as they apply to one caller. A replacement by a narrower memory leaves a partial mark, which counts
 * only if the caller's scope sees the successor. A replacement dated by a wrong clock gets its true start.
 */
export async function marksAsSeen(
  { caller }: Call,
  tables: Tables,
  own: readonly Mark[],
  memories: readonly Formed[],
): Promise<Map<string, Mark[]>> {
  const all = await withInherited(tables, own, memories)
  const { setbacks } = tables.state.timekeeping
  const others = [...all.values()].flat().flatMap(({ partial, other }) => (partial && other) || [])
  if (others.length + setbacks.length === 0) return all
  const successors = keyBy(await tables.memories.outlines('id', unique(others)), ({ id }) => id)
  const asSeen = (mark: Mark): Mark => {
    const { from, at: recordedAt, other = '' } = mark
    if (from === undefined) return mark
    const successor = successors.get(other)
    const partial = successor && isWithin(caller.scope, successor.scope) ? undefined : mark.partial
    return { ...mark, partial, from: trueStart(setbacks, { validFrom: from, recordedAt }) }
  }
  return new Map([...all].map(([id, marks]) => [id, marks.map(asSeen)]))
}

/** Claims, with any start date that came from a wrong clock corrected. */
export function claimsAsSeen({ state }: Tables, claims: Claim[]): Claim[] {
  const { setbacks } = state.timekeeping
  if (setbacks.length === 0) return claims
  return claims.map((claim) => ({ ...claim, validFrom: trueStart(setbacks, claim) }))
}
