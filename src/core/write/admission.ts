import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import type { KeyRules } from '../../model/facts/definition.ts'
import { type Caller, isBeyondUser } from '../../model/identity.ts'
import {
  HOLDS,
  type Hold,
  type NewMark,
  questionOf,
  type Suspicion,
} from '../../model/marks/marks.ts'
import type { Memory } from '../../model/memory/memory.ts'
import type { Origin } from '../../model/origin.ts'
import type { Access } from '../../model/rules/access.ts'
import { hasMoreReaders, isPersonal } from '../../model/scope.ts'
import { screenBesides } from '../../model/screening/screen.ts'
import type { Instant } from '../../model/time.ts'
import { expectLive } from '../lookup/lookup.ts'
import { isChallenge } from '../marks/authority.ts'
import type { PreparedClaim } from './claims.ts'
import { type Precedents, repeatedBy } from './precedents.ts'
import type { Prepared } from './prepare.ts'

/** Which parts of a new memory count at once, and which wait for review. */
export interface Admission {
  /** For each claim, whether it waits. */
  held: boolean[]
  /** The memory's hold, and its changes or proposed changes to other memories. */
  marks: NewMark[]
}

/** Reasons to distrust a writer. Both are false for an owner. */
export interface Conduct {
  isFlooding: boolean
  isOnProbation: boolean
}

interface Circumstances {
  precedents: Precedents
  access: Access
  writer: Conduct
  clock: Instant
}

interface Aim {
  type: 'correct' | 'move' | 'replace'
  id: string
}

export function admit(
  write: Prepared,
  memory: Memory,
  rules: readonly (KeyRules | undefined)[],
  { precedents, access, writer, clock }: Circumstances,
): Admission {
  const { caller } = access
  const { origin, recordedAt: now } = memory
  const aims = aimsOf(write, precedents)
  const challenges = aims.filter(({ type, id }) =>
    isChallenge(access, origin, type, expectLive(precedents.named, id, now).memory),
  )
  expectAskedAcross(write, memory, caller, precedents)
  const distrust = distrustOf(write, writer, precedents)
  const onItself = distrust ?? holdOnMemory(write, challenges, precedents)
  const onSources = holdOnSources(write, memory, precedents)
  const onMemory = HOLDS.find((hold) => hold === onItself || hold === onSources)
  const onClaims = write.claims.map((claim, at) =>
    holdOnClaim(claim, origin, rules[at], precedents),
  )
  const reason = HOLDS.find((hold) => hold === onMemory || onClaims.includes(hold))

  const made = { actor: caller.actor, origin, at: now }
  const question = reason && questionOf(reason, clock)
  const toMark = (aim: Aim): NewMark => {
    const mark = { ...made, type: aim.type, memory: aim.id, other: memory.id }
    if (aim.type === 'replace') return { ...mark, from: memory.validFrom, question }
    // A correction voids the old memory even if the new one waits, unless it is distrusted or a challenge.
    return distrust || onSources || challenges.includes(aim) ? { ...mark, question } : mark
  }
  const holds: NewMark[] = question ? [{ ...made, type: 'hold', memory: memory.id, question }] : []
  return {
    held: onClaims.map((onClaim) => (onMemory ?? onClaim) !== undefined),
    marks: [...holds, ...aims.map(toMark)],
  }
}

/**
 * The changes that a write makes to older memories. A correction also replaces whatever the wrong memory replaced,
 * unless it names another memory.
 */
function aimsOf({ correction, draft }: Prepared, { corrected, named }: Precedents): Aim[] {
  if (correction && corrected.isDone) {
    const cause = `Memory ${correction.id} has been corrected or moved already.`
    throw new AsknownError('CONFLICT', `${cause} Correct its successor, whose id "why" shows.`)
  }
  const inherited = corrected.replaces.filter((id) => named.live.has(id))
  const replaced = draft.replaces === undefined ? unique(inherited) : [draft.replaces]
  const aims = replaced.map((id): Aim => ({ type: 'replace', id }))
  return correction
    ? [{ type: correction.move ? 'move' : 'correct', id: correction.id }, ...aims]
    : aims
}

/** A successor inherits its scope, so without `across` a service could share one user's words with all users. */
function expectAskedAcross(
  { correction, draft }: Prepared,
  { scope }: Memory,
  caller: Caller,
  { named }: Precedents,
): void {
  const old = named.live.get(correction?.id ?? draft.replaces ?? '')?.memory
  if (!old || correction?.move || scope.user !== undefined || draft.across.includes('user')) return
  if (!caller.servesAnyUser || !isBeyondUser({ ...caller, allowAcross: [] }, old)) return
  throw new AsknownError(
    'FORBIDDEN',
    `Memory ${old.id} applies to all users. Give across: ["user"] to change it for all of them, ` +
      'or save what is true for this user as a separate memory.',
  )
}

/** The reason, if any, why everything that the write says or changes must wait for review. */
function distrustOf(write: Prepared, writer: Conduct, precedents: Precedents): Hold | undefined {
  const { draft, origin } = write
  const { quarantined } = precedents
  const suspicion = suspicionOf(write, precedents)
  if (suspicion) return suspicion
  if (writer.isFlooding) return 'flood'
  if (origin !== 'user' && draft.cites.some((id) => quarantined.has(id))) return 'suspect_evidence'
  return writer.isOnProbation ? 'probation' : undefined
}

/** Text that is allowed in a user's own turn is not suspect in a quote or a copy that cites that turn. */
function suspicionOf(write: Prepared, precedents: Precedents): Suspicion | undefined {
  const { suspicion, draft, origin } = write
  if (suspicion !== 'instruction') return suspicion
  const turns = draft.cites
    .flatMap((id) => precedents.named.live.get(id)?.memory ?? [])
    .concat(repeatedBy(write, precedents))
    .filter(
      ({ kind, speaker, scope }) => kind === 'turn' && speaker === 'user' && isPersonal(scope),
    )
  return turns.length > 0
    ? screenBesides(
        draft,
        origin,
        turns.map(({ text }) => text),
      )
    : suspicion
}

/** Why a copy waits for review. Sources that an owner keeps in a correction or a move count as reviewed. */
function holdOnSources(write: Prepared, memory: Memory, precedents: Precedents): Hold | undefined {
  const leaks = repeatedBy(write, precedents).some(
    (source) => hasMoreReaders(memory, source) && !write.draft.repeats?.includes(source.id),
  )
  const doubt = precedents.lineages.get(write)?.doubt
  return leaks && doubt !== 'suspect_evidence' ? 'narrower_source' : doubt
}

/** Why the whole memory, with all its claims, waits for review. */
function holdOnMemory(
  { rejectedAs, draft }: Prepared,
  challenges: readonly Aim[],
  { rejected }: Precedents,
): Hold | undefined {
  if (rejectedAs.some((digest) => rejected.has(digest))) {
    if (!draft.propose) return 'rejected_before'
    throw new AsknownError('CONFLICT', 'propose: a reviewer has declined this text. Leave it out.')
  }
  if (challenges.length > 0) return 'challenge'
  if (draft.isInferred) return 'inferred'
  return draft.propose ? 'proposed' : undefined
}

function holdOnClaim(
  { rejectedAs }: PreparedClaim,
  origin: Origin,
  rules: KeyRules | undefined,
  { rejected }: Precedents,
): Hold | undefined {
  if (rejectedAs.some((digest) => rejected.has(digest))) return 'rejected_before'
  if (rules?.origins && !rules.origins.includes(origin)) return 'refused_origin'
  return origin === 'external' ? 'external' : undefined
}
