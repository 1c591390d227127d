import type { Origin } from '../origin.ts'
import { DAY, type Instant, type Moment } from '../time.ts'

/** What can be done to a memory. The last three name the memory that takes its place. */
const CHANGES = ['withdraw', 'void', 'correct', 'replace', 'move'] as const
export type Change = (typeof CHANGES)[number]

/** The relations that are marks of their own. `supersedes` is a change, seen from its other end. */
export const LINKS = ['depends_on', 'supports', 'refines', 'contradicts'] as const
export type LinkType = (typeof LINKS)[number]

export function isLink(type: string): type is LinkType {
  return (LINKS as readonly string[]).includes(type)
}

/** How an episode went. */
export const RESULTS = ['success', 'failure'] as const
export type Result = (typeof RESULTS)[number]

export const MARK_TYPES = [
  ...CHANGES,
  ...LINKS,
  'reject',
  'archive',
  'decay',
  'hold',
  'conflict',
  'duplicate',
  'revalidation',
  'resemblance',
  'spare',
  'reprocess',
  'trial',
  'demote',
  ...RESULTS,
] as const

/** Why the screen quarantines a write. */
const SUSPICIONS = [
  'hidden_characters',
  'forged_frame',
  'instruction',
  'flood',
  'suspect_evidence',
] as const
export type Suspicion = (typeof SUSPICIONS)[number]

export function isSuspicion(reason: string | undefined): reason is Suspicion {
  return (SUSPICIONS as readonly unknown[]).includes(reason)
}

/** Whether a hold doubts the writer or the whole write, and not one thing that it says. */
export function isDistrust(reason: string | undefined): boolean {
  return reason === 'probation' || isSuspicion(reason)
}

/** Why a write waits for review. Of several reasons, the first is given. */
export const HOLDS = [
  ...SUSPICIONS,
  'narrower_source',
  'probation',
  'rejected_before',
  'voided_source',
  'challenge',
  'refused_origin',
  'external',
  'inferred',
  'proposed',
] as const
export type Hold = (typeof HOLDS)[number]

/** Why two memories seem to contradict each other. */
export const CLASHES = ['number', 'name', 'negation', 'change', 'tie'] as const
export type Clash = (typeof CLASHES)[number]

export const OUTCOMES = ['accepted', 'rejected', 'coexisting', 'dropped', 'erased'] as const

/** How a mark ended: by a reviewer's verdict, `dropped` with what it rested on, or `erased` with a scope. */
export interface Lifting {
  at: Instant
  outcome: (typeof OUTCOMES)[number]
  actor?: string
  /** The number of the change that made it moot. If that is undone, it counts again. */
  mootBy?: number
}

/** How long a question waits for a reviewer. */
const REVIEW_PERIOD = 90 * DAY

/**
 * Something recorded about a memory, which is itself never edited. A mark counts from `at` until it
 * is lifted, and each of those is written once, so any past state can be read.
 */
export interface Mark {
  seq: number
  /**
   * A `hold` keeps its memory waiting. A `conflict` says that `other`, which is newer, clashes. A
   * `revalidation` vouches for it against the code. A `move` that is only proposed is to all projects.
   * A `trial` or a `demote` keeps a procedure waiting, outside the review queue. A `duplicate` keeps
   * its memory in reserve, since `other` says the same. A `resemblance` says that `other`, which is
   * newer, is on the same matter and may disagree. It changes no standing, and asks nobody. A `spare`
   * keeps a quote in use although its turn is retracted at that same instant.
   */
  type: (typeof MARK_TYPES)[number]
  memory: string
  other?: string
  /** Absent once its memory is erased, or the other one that made a change. */
  actor?: string
  /** With whose authority it was made. */
  origin: Origin
  at: Instant
  /** For `replace`, the valid time at which the other memory takes over. */
  from?: Instant
  /** A `replace` by a memory that some readers of this one do not see. For those it does not count. */
  partial?: true
  /** Set on what is put to a reviewer. A change that has it is only proposed. */
  question?: { reason: Hold | Clash; expiresAt: Instant }
  lifted?: Lifting
  /** Set where a quote is read with the marks of its turn: that turn's id. */
  inheritedFrom?: string
}

export type NewMark = Omit<Mark, 'seq' | 'lifted'>

export function questionOf(reason: Hold | Clash, clock: Instant): NonNullable<Mark['question']> {
  return { reason, expiresAt: clock + REVIEW_PERIOD }
}

const OWN_NATURES = ['hold', 'duplicate', 'revalidation', 'resemblance', 'spare'] as const
type Nature = (typeof OWN_NATURES)[number] | 'link' | 'result' | 'proposal' | 'change'

/** A `change` is in effect. A `proposal` is one that is put to a reviewer, and so is a conflict. */
export function natureOf({ type, question }: NewMark): Nature {
  if (isLink(type)) return 'link'
  const own = OWN_NATURES.find((nature) => nature === type)
  if (own) return own
  if (type === 'success' || type === 'failure') return 'result'
  return question ? 'proposal' : 'change'
}

/** Whether it retracts, corrects, moves or replaces its memory, for all readers, and is not lifted. */
export function endsMemory(mark: Mark): boolean {
  return natureOf(mark) === 'change' && !isArchival(mark) && !mark.partial && !mark.lifted
}

/** Whether it still keeps its memory out of sight, as a duplicate of `other`. */
export function keepsInReserve({ type, lifted }: Mark): boolean {
  return type === 'duplicate' && !lifted
}

/** Whether it still has an effect once the memory at its other end is erased. */
export function outlivesOther(mark: NewMark): boolean {
  return (natureOf(mark) === 'change' && !mark.partial) || mark.type === 'depends_on'
}

export function counts({ at, lifted }: Mark, knownAt: Instant): boolean {
  return at <= knownAt && !(lifted && lifted.at <= knownAt)
}

/** Whether it is a question that is neither settled nor expired. */
export function isOpen(mark: Mark, { knownAt, clock }: Moment): boolean {
  return counts(mark, knownAt) && mark.question !== undefined && clock < mark.question.expiresAt
}

/** Whether it is in effect, or else is a question that is still open. */
export function isLive(mark: Mark, moment: Moment): boolean {
  return mark.question ? isOpen(mark, moment) : counts(mark, moment.knownAt)
}

/** Whether it retracts its memory with no successor, or asks to. */
export function isPlainRetraction({ type }: Mark): boolean {
  return type === 'withdraw' || type === 'void'
}

/** Whether it says that its memory was never true. */
export function isVoiding({ type, question }: Pick<Mark, 'type' | 'question'>): boolean {
  return !question && ['void', 'correct', 'move', 'reject', 'reprocess'].includes(type)
}

export function isRetraction(mark: Pick<Mark, 'type' | 'question'>): boolean {
  return isVoiding(mark) || (mark.type === 'withdraw' && !mark.question)
}

/** By a retention rule, or by decay. */
export function isArchival({ type }: Pick<Mark, 'type'>): boolean {
  return type === 'archive' || type === 'decay'
}

export function isTrial({ type }: Pick<Mark, 'type'>): boolean {
  return type === 'trial' || type === 'demote'
}

/** What a turn's marks do to a quote of it: it goes as the turn does, and is away while that waits. */
export function inheritedBy(
  quote: string,
  { own, ofTurn }: Record<'own' | 'ofTurn', readonly Mark[]>,
): Mark[] {
  const sparedAt = own.flatMap(({ type, at }) => (type === 'spare' ? at : []))
  return ofTurn.flatMap((mark): Mark[] => {
    const inherited = { ...mark, memory: quote, inheritedFrom: mark.memory }
    if (mark.type === 'hold') return [{ ...inherited, type: 'archive', question: undefined }]
    return natureOf(mark) === 'change' && !sparedAt.includes(mark.at) ? [inherited] : []
  })
}

/** The marks that decide whether a memory and its claims count. */
export interface Fate {
  /** The first that corrects or moves it, or else that voids it, or else that withdraws it. */
  retraction?: Mark
  /** The one that takes over soonest. */
  replacement?: Mark
  /** Its latest hold, unless a reviewer has admitted it. */
  hold?: Mark
  archival?: Mark
  trial?: Mark
  duplicate?: Mark
}

export function fateOf(marks: readonly Mark[], knownAt: Instant): Fate {
  const fate: Fate = {}
  for (const mark of marks) {
    const { type, lifted, from = Infinity } = mark
    if (type === 'hold' && mark.at <= knownAt) {
      const isAdmitted = lifted?.outcome === 'accepted' || lifted?.outcome === 'coexisting'
      fate.hold = !isAdmitted || counts(mark, knownAt) ? mark : undefined
    }
    if (mark.question || mark.partial || !counts(mark, knownAt)) continue
    if (isRetraction(mark)) fate.retraction = weightier(fate.retraction, mark)
    else if (isArchival(mark)) fate.archival = mark
    else if (isTrial(mark)) fate.trial = mark
    else if (type === 'duplicate') fate.duplicate = mark
    else if (type === 'replace' && from < (fate.replacement?.from ?? Infinity))
      fate.replacement = mark
  }
  return fate
}

function weightier(earlier: Mark | undefined, later: Mark): Mark {
  const weight = (mark: Mark): number => Number(isVoiding(mark)) + Number(mark.other !== undefined)
  return earlier && weight(earlier) >= weight(later) ? earlier : later
}
