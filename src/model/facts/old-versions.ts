import { groupBy } from '../collections.ts'
import { fateOf, isVoiding, type Mark } from '../marks/marks.ts'
import type { Instant } from '../time.ts'
import { type Claim, precedes } from './claim.ts'

/** This many of a timeline's latest claims are always read, since the persona view looks for patterns in them. */
export const VERSIONS_KEPT = 32

export interface Version {
  claim: Claim
  /** The marks on the claim's memory or pointing to it, and the marks inherited from its turn. */
  marks: readonly Mark[]
  /** Whether the key may be many-valued for some reader. Then only a claim with the same value supersedes it. */
  isMember: boolean
  /** Whether the claim is a temporary state, which in the persona view does not end a lasting state. */
  isPassing: boolean
}

/**
 * The claims that no longer affect the present, each with the later claim that supersedes it. The result is valid until
 * a mark is made or lifted on either claim, either is erased, or the key becomes many-valued.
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
    /** The earliest claim so far that counts for all readers, and the earliest such claim strictly after it. */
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

/** Whether the claim is an entry of its key for every reader, with its value or as a blank. */
function countsForAll({ claim, marks }: Version): boolean {
  const own = marks.filter(({ memory }) => memory === claim.memory)
  const { retraction, hold, duplicate } = fateOf(own, Number.MAX_SAFE_INTEGER)
  const isReplacedEarlier = own.some(({ from = Infinity }) => from < claim.validFrom)
  return !(hold || duplicate || (retraction && isVoiding(retraction)) || isReplacedEarlier)
}

/** False for a correction, which affects another origin's claims, and for an open hold, which affects another memory. */
function isAtRest({ marks }: Version): boolean {
  return !marks.some(({ type, lifted }) => type === 'correct' || (type === 'hold' && !lifted))
}
