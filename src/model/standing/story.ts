import { unique } from '../collections.ts'
import { turningPoints } from '../facts/history.ts'
import type { Mark } from '../marks/marks.ts'
import type { Outline } from '../memory/memory.ts'
import { type Instant, type Moment, momentAt } from '../time.ts'
import { Assessment, type StandingInputs } from './assessment.ts'
import { type Reason, type Standing, type Status, waits } from './standing.ts'

export interface StandingChange extends Reason {
  at: Instant
  standing: Standing
}

/** A claim is superseded by one of the next few claims. This bounds the work on a key that has thousands. */
const MOST_TIMES_OF_CLAIMS = 200

/**
 * Every change in a memory's standing, as it was seen at the time, oldest first. Changes to anchored code happen in a
 * checkout and are not listed, but revalidations are.
 */
export function storyOf(
  memory: Outline,
  inputs: StandingInputs,
  present: Moment,
): StandingChange[] {
  const statusAt = (at: Instant, known: StandingInputs): Status =>
    new Assessment(known, momentAt(at, present)).statusOf(memory)
  const marks = inputs.marks.get(memory.id) ?? []
  let last = statusAt(memory.recordedAt, asWritten(memory, marks))
  const story: StandingChange[] = [
    {
      at: memory.recordedAt,
      standing: last.standing,
      cause: waits(last.standing) && last.reason ? last.reason.cause : 'recorded',
      actor: memory.actor,
    },
  ]
  for (const at of timesOfChange(memory, inputs, present.knownAt)) {
    const status = statusAt(at, inputs)
    if (status.reason?.cause === last.reason?.cause && !hasNewAuthor(status, last)) continue
    story.push({ at, standing: status.standing, ...(status.reason ?? recovery(marks, at, last)) })
    last = status
  }
  for (const { at, actor } of marks.filter(({ type }) => type === 'revalidation'))
    story.push({ at, standing: statusAt(at, inputs).standing, cause: 'revalidated', actor })
  return story.sort((a, b) => a.at - b.at)
}

/** Only the holds that were written with the memory, since more may have happened in the same millisecond. */
function asWritten({ id }: Outline, marks: readonly Mark[]): StandingInputs {
  const holds = marks.filter(({ type }) => type === 'hold').map(({ lifted: _, ...hold }) => hold)
  const none = new Map<never, never>()
  return { marks: new Map([[id, holds]]), claims: none, dependencies: none, records: none }
}

/** A second challenge or replacement is a new entry. Another claim after the first superseding claim is not. */
function hasNewAuthor({ reason }: Status, before: Status): boolean {
  return reason?.cause !== 'followed' && reason?.memory !== before.reason?.memory
}

/** Why a memory is current again. */
function recovery(marks: readonly Mark[], at: Instant, before: Status): Reason {
  const verdict = marks.find(
    ({ question, lifted }) => question && lifted?.at === at && lifted.outcome !== 'dropped',
  )?.lifted
  if (!verdict) return { cause: 'restored' }
  const cause = waits(before.standing) ? 'accepted' : 'upheld'
  return { cause, ...(verdict.actor && { actor: verdict.actor }) }
}

function timesOfChange(memory: Outline, inputs: StandingInputs, now: Instant): Instant[] {
  const involved = [memory, ...inputs.dependencies.values()]
  const ofMarks = involved
    .flatMap(({ id }) => inputs.marks.get(id) ?? [])
    .flatMap(({ at, from, lifted, question }) => [at, from, lifted?.at, question?.expiresAt])
  const inLifetime = (times: readonly (Instant | undefined)[]): Instant[] =>
    unique(times)
      .filter((at): at is Instant => at !== undefined && memory.recordedAt <= at && at <= now)
      .sort((a, b) => a - b)
  const ofClaims = [...inputs.records.values()].flatMap((record) =>
    inLifetime(Object.values(turningPoints(record, now)).flat()).slice(0, MOST_TIMES_OF_CLAIMS),
  )
  const ends = involved.map(({ validUntil }) => validUntil)
  return inLifetime([
    memory.recordedAt,
    ...ends,
    ...(inputs.erasures?.values() ?? []),
    ...ofMarks,
    ...ofClaims,
    now,
  ])
}
