import { AsknownError } from '../../../model/errors.ts'
import type { Caller } from '../../../model/identity.ts'
import { isWholeTenant } from '../../../model/scope.ts'
import { noBurst } from '../../../model/screening/flood.ts'
import type { Instant } from '../../../model/time.ts'
import { type Outcome, type TrustStatus, trustOf } from '../../../model/trust/score.ts'
import { rounded, type Writer } from '../../../model/trust/writer.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'

/** The stored writer, or a new one that is not saved yet. */
export async function writerFor(
  { runtime, present: { clock: now } }: Call,
  { writers, state }: Tables,
  { actor, user }: Pick<Writer, 'actor' | 'user'>,
): Promise<Writer> {
  const [known] = await writers.find({ actor, user: user ?? '' })
  return (
    known ?? {
      seq: ++state.lastTrust,
      id: runtime.newEventId(),
      actor,
      user,
      status: 'trusted',
      firstSeen: now,
      writes: 0,
      burst: noBurst(now),
    }
  )
}

/** The caller as a writer, with its status now. One that is blocked is refused, and told why. */
export async function admitWriter(call: Call, tables: Tables): Promise<Writer> {
  const { actor, scope } = call.caller
  const writer = await writerFor(call, tables, { actor, user: scope.user })
  if (writer.status === 'trusted') return writer
  const outcomes = await tables.outcomes.of(writer.id)
  const { score, status } = trustOf(writer.firstSeen, outcomes, call.present.clock).trust
  if (status !== 'blocked') return { ...writer, status }
  throw new AsknownError(
    'FORBIDDEN',
    `This actor is blocked from writing here: its trust is ${rounded(score)}, since its memories ` +
      `were ${faultsIn(outcomes)}. It can still read. An owner can lift that with actors reset.`,
  )
}

/** An owner, and an actor that has not written yet, is trusted. */
export async function statusOf(tables: Tables, caller: Caller, now: Instant): Promise<TrustStatus> {
  const { actor, scope, oversees } = caller
  const [writer] = oversees ? [] : await tables.writers.find({ actor, user: scope.user ?? '' })
  if (!writer) return 'trusted'
  return trustOf(writer.firstSeen, await tables.outcomes.of(writer.id), now).trust.status
}

/** For what cannot wait for review. */
export function expectNoProbation({ writer }: Call, deed: string): void {
  if (writer?.status !== 'probation') return
  throw new AsknownError(
    'FORBIDDEN',
    `This actor is on probation, since earlier writes were rejected, voided or quarantined, so it ` +
      `may not ${deed}. It can save memories, which wait for review.`,
  )
}

/** The user whose writers a caller oversees: `''` for those with none, and undefined for all. */
export function userOverseenBy({ scope }: Caller): string | undefined {
  return isWholeTenant(scope) ? undefined : (scope.user ?? '')
}

function faultsIn(outcomes: readonly Outcome[]): string {
  const recent = outcomes.slice(outcomes.findLastIndex(({ type }) => type === 'reset') + 1)
  return (['rejected', 'voided', 'quarantined'] as const)
    .map((fault) => ({ fault, count: recent.filter(({ type }) => type === fault).length }))
    .filter(({ count }) => count > 0)
    .map(({ fault, count }) => `${fault} (${count})`)
    .join(', ')
}
