import { DAY, HOUR, type Instant } from '../time.ts'

export const OUTCOMES = [
  'confirmed',
  'corrected',
  'rejected',
  'voided',
  'quarantined',
  'reset',
] as const
export type OutcomeType = (typeof OUTCOMES)[number]

export const TRUST_STATUSES = ['trusted', 'probation', 'blocked'] as const
export type TrustStatus = (typeof TRUST_STATUSES)[number]

/** An owner's or the screen's verdict on a writer's work. */
export interface Outcome {
  type: OutcomeType
  at: Instant
  memory?: string
  /** The writer had labelled the memory `external`, and so never vouched for it. */
  relayed: boolean
  /** How many of the writer's memories had been accepted by then. */
  writes: number
}

/** The evidence in a Beta posterior. `soft` and `hard` both count against the writer. */
export interface Trust {
  score: number
  status: TrustStatus
  good: number
  soft: number
  hard: number
}

/** Chosen by simulation: `bench/poisoning.ts` and `bench/honest-year.ts` show what they do. */
export const PARAMETERS = {
  /** A new writer has 0.8. */
  prior: { good: 4, bad: 1 },
  /** Each confirmation decays all earlier evidence, so that `good` never exceeds 50. */
  fadePerConfirmation: 0.98,
  halfLife: 30 * DAY,
  /** Confirmations make up for a soft outcome faster than for a hard outcome. */
  soft: { weight: 1.5, most: 3, fadePerConfirmation: 0.9 },
  hard: { verdict: 5, screening: 2.5, relayed: 1 },
  /** Hysteresis: a status is left at a higher score than it is entered, so one confirmation cannot lift it. */
  probation: { enter: 0.3, leave: 0.45 },
  blocked: { enter: 0.07, leave: 0.15 },
  /**
   * A busy writer makes occasional mistakes, sometimes several in a row. So work earns slack, which turns a
   * hard outcome into a soft outcome. Slack needs both writes and time, so that a burst of filler earns
   * none. It never raises a score.
   */
  slack: { writesEach: 20, timeEach: HOUR / 6, atFirst: 1 },
}

/** A score is a pure function of this many latest outcomes. Older evidence has decayed to nothing. */
export const OUTCOMES_THAT_COUNT = 500

/** How many of the latest outcomes a writer's record lists. */
export const OUTCOMES_SHOWN = 20

interface Tally extends Trust {
  at: Instant
  writes: number
  slack: { byWork: number; byTime: number }
}

/** A writer's trust now, and after each of its outcomes, which are given oldest first. */
export function trustOf(
  firstSeen: Instant,
  outcomes: readonly Outcome[],
  now: Instant,
): { trust: Trust; steps: Trust[] } {
  const cleared = new Set(outcomes.flatMap((one) => (one.type === 'confirmed' && one.memory) || []))
  let tally = fresh(firstSeen, 0)
  const steps = outcomes.map((outcome) => {
    const isFalseAlarm = outcome.type === 'quarantined' && cleared.has(outcome.memory ?? '')
    const before = aged(tally, outcome.at, outcome.writes)
    tally = isFalseAlarm ? before : rated(after(outcome, before))
    return tally
  })
  const { score, status, good, soft, hard } = aged(tally, now, tally.writes)
  return { trust: { score, status, good, soft, hard }, steps }
}

function fresh(at: Instant, writes: number): Tally {
  const slack = { byWork: PARAMETERS.slack.atFirst, byTime: 0 }
  return rated({ score: 0, status: 'trusted', good: 0, soft: 0, hard: 0, at, writes, slack })
}

/** Time moves a score towards the prior's, and so never puts a writer on probation. */
function aged(tally: Tally, at: Instant, writes: number): Tally {
  const { writesEach, timeEach } = PARAMETERS.slack
  // The longest run of mistakes to expect by chance grows with the logarithm of the number of writes.
  const most = Math.max(3, 1 + Math.log10(writes))
  const elapsed = Math.max(0, at - tally.at)
  const slack = {
    byWork: Math.min(most, tally.slack.byWork + (writes - tally.writes) / writesEach),
    byTime: Math.min(most, tally.slack.byTime + elapsed / timeEach),
  }
  return rated({ ...faded(tally, 0.5 ** (elapsed / PARAMETERS.halfLife)), at, writes, slack })
}

function faded(tally: Tally, by: number): Tally {
  return { ...tally, good: tally.good * by, soft: tally.soft * by, hard: tally.hard * by }
}

function after({ type, relayed }: Outcome, tally: Tally): Tally {
  const { soft, hard, fadePerConfirmation } = PARAMETERS
  const softly = { ...tally, soft: Math.min(soft.most, tally.soft + soft.weight) }
  if (type === 'reset') return fresh(tally.at, tally.writes)
  if (type === 'corrected') return softly
  if (type === 'confirmed') {
    const older = faded(tally, fadePerConfirmation)
    return { ...older, good: older.good + 1, soft: tally.soft * soft.fadePerConfirmation }
  }
  const good = relayed ? tally.good : tally.good / 2
  const { byWork, byTime } = tally.slack
  if (Math.min(byWork, byTime) >= 1 && tally.status === 'trusted')
    return { ...softly, good, slack: { byWork: byWork - 1, byTime: byTime - 1 } }
  const weight = relayed ? hard.relayed : type === 'quarantined' ? hard.screening : hard.verdict
  return { ...tally, good, hard: tally.hard + weight }
}

function rated(tally: Tally): Tally {
  const { prior, probation, blocked } = PARAMETERS
  const { good, soft, hard, status: was } = tally
  const score = (prior.good + good) / (prior.good + prior.bad + good + soft + hard)
  const isBlocked = score < (was === 'blocked' ? blocked.leave : blocked.enter)
  const isLow = score < (was === 'trusted' ? probation.enter : probation.leave)
  return { ...tally, score, status: isBlocked ? 'blocked' : isLow ? 'probation' : 'trusted' }
}
