import { idsOf, unique } from '../../model/collections.ts'
import { frame } from '../../model/prompt/frame.ts'
import type { Told, UserProfile } from '../../model/statements/told.ts'
import { datedLineOf } from '../../model/statements/told.ts'
import { estimateTokens } from '../../model/text/tokens.ts'
import { dayOfLine, PROFILE_HEADING, toProfileLine } from '../../model/views/profile-entry.ts'
import { type Bundle, costOf, type Found, fit } from './bundle.ts'

export type Composed = Omit<Bundle, 'id' | 'degraded'> & Pick<Found, 'isTerse'>

/** The share of the budget reserved for the query's results, if they need it. */
const QUERY_SHARE = { besideProfile: 0.2, besideChanges: 0.6 }

/** Returns a function for the token cost of a set of lines, which caches each line's cost. */
function profileCosts({ isTerse }: { isTerse: boolean }): (all: readonly Told[]) => number {
  const costs = new Map<Told, { own: number; day: string }>()
  return (all) => {
    const measured = all.map((told) => {
      const known = costs.get(told) ?? {
        own: costOf(toProfileLine(told.line, isTerse)),
        day: dayOfLine(datedLineOf(told)),
      }
      costs.set(told, known)
      return known
    })
    const days = unique(measured.map(({ day }) => day))
    return measured.reduce((sum, { own }) => sum + own, days.length * costOf(days[0] ?? ''))
  }
}

/**
 * Fits the results into a budget, after the `wanted` profile lines. A fact or a turn is included only together with the
 * later statements that may have changed it. Nothing that is already a profile line is repeated.
 */
export function compose(
  found: Found,
  userProfile: UserProfile,
  wanted: readonly Told[],
  budget: number,
): Composed {
  const alone = fit(found, budget)
  const changesOf = (ids: readonly string[]): Told[] =>
    userProfile.from(ids).flatMap((told) => userProfile.laterThan(told))
  const changes = changesOf([
    ...alone.facts.flatMap(({ evidence }) => evidence),
    ...idsOf(alone.items),
  ])
  if (changes.length + wanted.length === 0) return alone

  const share = QUERY_SHARE[wanted.length > 0 ? 'besideProfile' : 'besideChanges']
  const forQuery = Math.min(share * budget, Math.max(0, alone.tokens - estimateTokens(frame([]))))
  const room = budget - forQuery - costOf(frame([PROFILE_HEADING]))
  const pinned = wanted.filter(({ lasting }) => lasting === Infinity)
  // Prefer the lines of turns that matched the query, since a line costs less than its turn.
  const bearing = userProfile.from(idsOf(alone.items)).filter((told) => wanted.includes(told))
  const chosen = userProfile.choose(
    [...pinned, ...changes, ...bearing, ...wanted],
    room,
    profileCosts({ isTerse: true }),
  )
  const isTerse = profileCosts({ isTerse: false })(chosen) > room
  const profile = chosen.map(datedLineOf)

  const isSafe = (ids: readonly string[]): boolean =>
    changesOf(ids).every((told) => chosen.includes(told))
  const isLine = ({ id, text }: Bundle['items'][number]): boolean =>
    wanted.length > 0 &&
    chosen.some(({ turns, line }) => turns.includes(id) && line.text.endsWith(text.trim()))
  const facts = found.facts.filter(
    ({ subject, key, evidence }) =>
      isSafe(evidence) &&
      !(
        wanted.length > 0 &&
        profile.some(({ fact }) => fact?.subject === subject && fact.key === key)
      ),
  )
  const items = found.items.filter((item) => isSafe([item.id]) && !isLine(item))
  const fitted = fit({ ...found, profile, isTerse, facts, items }, budget)
  const isCut = [...changes, ...wanted].some((told) => !chosen.includes(told))
  return { ...fitted, isTerse, truncated: fitted.truncated || isCut }
}
