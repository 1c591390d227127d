import { groupBy } from '../collections.ts'
import { type Claim, ERASED_VALUE } from './claim.ts'
import { erasedConditions, UNCONDITIONAL } from './condition.ts'

/**
 * The blanks on one subject and key after `memories` are erased, including the earlier blanks. A blank keeps its
 * position in the timeline, so that no older value comes back. It keeps its conditions, and its member of a many-valued
 * key, only while an unerased claim still contains them. After that it counts as unconditional, and ends no member.
 */
export function blanksAfter(
  claims: readonly Claim[],
  memories: ReadonlySet<string>,
  { hasMembers }: { hasMembers: boolean },
): Claim[] {
  const isErased = (claim: Claim): boolean => claim.erased || memories.has(claim.memory)
  const kept = claims.filter((claim) => !isErased(claim))
  const members = new Set(hasMembers ? kept.map(({ value }) => value) : [])
  const timelines = groupBy(claims, ({ topic, conditions }) => topic + conditions)

  return [...timelines.values()].flatMap((timeline) => {
    const [{ conditions, seq }] = timeline
    const isSpelledOut = conditions === UNCONDITIONAL || !timeline.every(isErased)
    return timeline.filter(isErased).map((claim) => ({
      ...claim,
      subject: '',
      key: '',
      value: claim.value === undefined || members.has(claim.value) ? claim.value : ERASED_VALUE,
      conditions: isSpelledOut ? conditions : erasedConditions(String(seq)),
      priority: 0,
      erased: true,
    }))
  })
}
