import { groupBy } from '../collections.ts'
import { fateOf, isVoiding, type Mark } from '../marks/marks.ts'
import type { Instant } from '../time.ts'
import { type Claim, precedes } from './claim.ts'

/** So many of a line's latest claims are always read, since a persona looks for a pattern in them. */
export const VERSIONS_KEPT = 32

export interface Version {
  claim: Claim
  /** Those at either end of which its memory is, and those that it has from a turn. */
  marks: readonly Mark[]
  /** Whether its key may be many-valued for some reader. Then only the same value follows it. */
  isMember: boolean
  /** Whether it tells of a passing state, which a persona does not let end a lasting one. */
  isPassing: boolean
}

/**
 * The claims that have no bearing on the present, each with the next one that makes that so. It stays
 * so until a mark is made or lifted on either, one is erased, or the key becomes many-valued.
 */
export function oldVersionsAmong(
  versions: readonly Version[],
  clock: Instant,
): { old: Claim; follower: Claim }[] {
  const begun = versions.filter(({ claim }) => claim.op !== 'override' && claim.validFrom <= clock)
  return [...groupBy(begun, lineOf).values()].flatMap((line) => {
    const newestFirst = line.sort(
      ({ claim: a }, { claim: b }) =>
        b.validFrom - a.validFrom || (b.commit ?? 0) - (a.commit ?? 0),
    )
    /** The earliest so far that counts, and the earliest of those that come strictly after it. */
    let followers: Claim[] = []
    return newestFirst.flatMap((version, at) => {
      const { claim } = version
      const follower = followers.find((later) => precedes(claim, later))
      if (countsForAll(version)) followers = follower ? [claim, follower] : [claim]
      return follower && at >= VERSIONS_KEPT && isAtRest(version) ? { old: claim, follower } : []
    })
  })
}

function lineOf({ claim, isMember, isPassing }: Version): string {
  const { topic, origin, conditions, value } = claim
  return JSON.stringify([topic, origin, conditions, isPassing, isMember && value])
}

/** Whether every reader has it among the entries of its key, with its value or as a blank. */
function countsForAll({ claim, marks }: Version): boolean {
  const own = marks.filter(({ memory }) => memory === claim.memory)
  const { retraction, hold, duplicate } = fateOf(own, Number.MAX_SAFE_INTEGER)
  const isReplacedEarlier = own.some(({ from = Infinity }) => from < claim.validFrom)
  return !(hold || duplicate || (retraction && isVoiding(retraction)) || isReplacedEarlier)
}

/** A correction bears on the claims of another origin, and an open question on another memory. */
function isAtRest({ marks }: Version): boolean {
  return !marks.some(({ type, lifted }) => type === 'correct' || (type === 'hold' && !lifted))
}
