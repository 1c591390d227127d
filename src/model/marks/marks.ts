import type { Origin } from '../origin.ts'
import { DAY, type Instant, type Moment } from '../time.ts'

/** What can be done to a memory. The last three name the memory that takes its place. */
const CHANGES = ['withdraw', 'void', 'correct', 'replace', 'move'] as const
export type Change = (typeof CHANGES)[number]

/** The relations that are stored as their own mark type. `supersedes` is derived from a change instead. */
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

/** Whether a hold is about the writer or the whole write, and not about one thing that the write says. */
export function isDistrust(reason: string | undefined): boolean {
  return reason === 'probation' || isSuspicion(reason)
}

/** Why a write waits for review. If several reasons apply, the first is reported. */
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

/** How a mark ended: by a reviewer's verdict, `dropped` because its basis is gone, or `erased` with a scope. */
export interface Lifting {
  at: Instant
  outcome: (typeof OUTCOMES)[number]
  actor?: string
  /** The `seq` of the change that made the mark moot. If that change is undone, the mark counts again. */
  mootBy?: number
}

/** How long a question waits for a reviewer. */
const REVIEW_PERIOD = 90 * DAY

/**
 * A record of something that happened to a memory, which is itself never edited. A mark counts from `at` until it is
 * lifted. Both times are written only once, so any past state can be read.
 */
export interface Mark {
  seq: number
  /**
   * - `hold`: the memory waits for review.
   * - `conflict`: the newer memory `other` contradicts this memory.
   * - `revalidation`: the memory was confirmed against the current code.
   * - `move`: if it is only proposed, the target is all projects.
   * - `trial`, `demote`: a procedure is pending, but not in the review queue.
   * - `duplicate`: the memory is hidden and kept in reserve, since `other` says the same.
   * - `resemblance`: the newer memory `other` is on the same matter and may disagree. No standing changes.
   * - `spare`: a quote stays in use although its turn is withdrawn.
   */
  type: (typeof MARK_TYPES)[number]
  memory: string
  other?: string
  /** Absent once the memory is erased or, for a change, once `other` is. */
  actor?: string
  /** The origin on whose authority the mark was made. */
  origin: Origin
  at: Instant
  /** For `replace`, the valid time at which the other memory takes over. */
  from?: Instant
  /** A `replace` whose successor is hidden from some readers of the memory. It does not count for those readers. */
  partial?: true
  /** Set if the mark is put to a reviewer. A change with a question is only proposed. */
  question?: { reason: Hold | Clash; expiresAt: Instant }
  lifted?: Lifting
  /** Set on a mark that a quote inherits from its turn: the turn's id. */
  inheritedFrom?: string
}

export type NewMark = Omit<Mark, 'seq' | 'lifted'>

export function questionOf(reason: Hold | Clash, clock: Instant): NonNullable<Mark['question']> {
  return { reason, expiresAt: clock + REVIEW_PERIOD }
}

const OWN_NATURES = ['hold', 'duplicate', 'revalidation', 'resemblance', 'spare'] as const
type Nature = (typeof OWN_NATURES)[number] | 'link' | 'result' | 'proposal' | 'change'

/** Classifies a mark. A `change` is in effect. A `proposal` is a change that awaits review, or a conflict. */
export function natureOf({ type, question }: NewMark): Nature {
  if (isLink(type)) return 'link'
  const own = OWN_NATURES.find((nature) => nature === type)
  if (own) return own
  if (type === 'success' || type === 'failure') return 'result'
  return question ? 'proposal' : 'change'
}

/** Whether the mark retracts, corrects, moves or replaces its memory for all readers, and is not lifted. */
export function endsMemory(mark: Mark): boolean {
  return natureOf(mark) === 'change' && !isArchival(mark) && !mark.partial && !mark.lifted
}

/** Whether the mark still hides its memory as a duplicate of `other`. */
export function keepsInReserve({ type, lifted }: Mark): boolean {
  return type === 'duplicate' && !lifted
}

/** Whether the mark still has an effect after the memory `other` is erased. */
export function outlivesOther(mark: NewMark): boolean {
  return (natureOf(mark) === 'change' && !mark.partial) || mark.type === 'depends_on'
}

export function counts({ at, lifted }: Mark, knownAt: Instant): boolean {
  return at <= knownAt && !(lifted && lifted.at <= knownAt)
}

/** Whether the mark is a question for a reviewer that is neither settled nor expired. */
export function isOpen(mark: Mark, { knownAt, clock }: Moment): boolean {
  return counts(mark, knownAt) && mark.question !== undefined && clock < mark.question.expiresAt
}

/** Whether the mark is in effect, or is a question that is still open. */
export function isLive(mark: Mark, moment: Moment): boolean {
  return mark.question ? isOpen(mark, moment) : counts(mark, moment.knownAt)
}

/** Whether the mark retracts its memory with no successor, or proposes to. */
export function isPlainRetraction({ type }: Mark): boolean {
  return type === 'withdraw' || type === 'void'
}

/** Whether the mark says that its memory was never true. */
export function isVoiding({ type, question }: Pick<Mark, 'type' | 'question'>): boolean {
  return !question && ['void', 'correct', 'move', 'reject', 'reprocess'].includes(type)
}

export function isRetraction(mark: Pick<Mark, 'type' | 'question'>): boolean {
  return isVoiding(mark) || (mark.type === 'withdraw' && !mark.question)
}

/** Whether the mark archives its memory, by a retention rule or by decay. */
export function isArchival({ type }: Pick<Mark, 'type'>): boolean {
  return type === 'archive' || type === 'decay'
}

export function isTrial({ type }: Pick<Mark, 'type'>): boolean {
  return type === 'trial' || type === 'demote'
}

/**
 * The marks that a quote inherits from its turn: the turn's changes, and an archival while the turn is on hold. They
 * are derived at each read, since stored copies would each have to be undone along with the original.
 */
export function inheritedBy(
  quote: string,
  { own, ofTurn }: Record<'own' | 'ofTurn', readonly Mark[]>,
): Mark[] {
  const endOf = ({ lifted }: Mark): number => lifted?.at ?? Infinity
  const isSpared = (mark: Mark): boolean =>
    mark.type === 'withdraw' &&
    own.some((one) => one.type === 'spare' && one.at < endOf(mark) && mark.at < endOf(one))
  return ofTurn.flatMap((mark): Mark[] => {
    const inherited = { ...mark, memory: quote, inheritedFrom: mark.memory }
    if (mark.type === 'hold') return [{ ...inherited, type: 'archive', question: undefined }]
    return natureOf(mark) === 'change' && !isSpared(mark) ? [inherited] : []
  })
}

/** The marks that decide whether a memory and its claims count. */
export interface Fate {
  /** The first mark that corrects or moves the memory, or else that voids it, or else that withdraws it. */
  retraction?: Mark
  /** The replacement that takes effect earliest. */
  replacement?: Mark
  /** The latest hold, unless a reviewer has accepted the memory. */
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
