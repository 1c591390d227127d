import { AsknownError } from '../../model/errors.ts'
import type { KeyRules } from '../../model/facts/definition.ts'
import type { Caller } from '../../model/identity.ts'
import type { Memory } from '../../model/memory.ts'
import type { Origin } from '../../model/origin.ts'
import { type Hold, type NewMark, questionOf } from '../../model/standing/marks.ts'
import { expectLive } from '../read/lookup.ts'
import { isChallenge } from '../revise/authority.ts'
import type { PreparedClaim } from './claims.ts'
import type { Precedents } from './precedents.ts'
import type { Prepared } from './prepare.ts'

/** What of a new memory counts at once, and what waits for review. */
export interface Admission {
  /** For each claim, whether it waits. */
  held: boolean[]
  /** Its hold, and what it does or asks to do to other memories. */
  marks: NewMark[]
}

export function admit(
  write: Prepared,
  memory: Memory,
  rules: readonly (KeyRules | undefined)[],
  { precedents, caller }: { precedents: Precedents; caller: Caller },
): Admission {
  const { origin, recordedAt: now } = memory
  const changes = changesOf(write, precedents).map(({ type, id }) => {
    const target = expectLive(precedents.named, id, now).memory
    return { type, id, challenges: isChallenge(caller, origin, type, target) }
  })
  const challenges = changes.some((change) => change.challenges)
  // An owner is the reviewer, so its own words are not held for having been rejected.
  const repeatsText = !caller.oversees && precedents.rejected.has(write.digest)
  const holds = write.claims.map((claim, at) => holdOn(claim, origin, rules[at], precedents))
  const repeats = repeatsText || holds.includes('rejected_before')
  const reason = repeats ? 'rejected_before' : challenges ? 'challenge' : holds.find(Boolean)

  const made = { actor: caller.actor, origin, at: now }
  const question = reason && questionOf(reason, now)
  const marks = changes.map(
    ({ type, id }): NewMark => ({
      ...made,
      type,
      memory: id,
      other: memory.id,
      from: type === 'replace' ? memory.validFrom : undefined,
      // That the old memory was wrong stands, whatever becomes of the new one.
      question: type === 'correct' && !challenges ? undefined : question,
    }),
  )
  return {
    held: holds.map((hold) => challenges || repeatsText || hold !== undefined),
    marks: question ? [{ ...made, type: 'hold', memory: memory.id, question }, ...marks] : marks,
  }
}

function changesOf(
  { correction, draft }: Prepared,
  { isCorrected }: Precedents,
): { type: 'correct' | 'replace'; id: string }[] {
  if (correction && isCorrected) {
    const cause = `Memory ${correction.id} has been corrected already.`
    throw new AsknownError('CONFLICT', `${cause} Correct its correction, which why names.`)
  }
  return [
    ...(correction ? [{ type: 'correct', id: correction.id } as const] : []),
    ...(draft.replaces ? [{ type: 'replace', id: draft.replaces } as const] : []),
  ]
}

function holdOn(
  claim: PreparedClaim,
  origin: Origin,
  rules: KeyRules | undefined,
  { rejected }: Precedents,
): Hold | undefined {
  if (claim.rejectedAs.some((digest) => rejected.has(digest))) return 'rejected_before'
  if (rules?.origins && !rules.origins.includes(origin)) return 'refused_origin'
  return origin === 'external' ? 'external' : undefined
}
