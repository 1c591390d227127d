import { AsknownError } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import { isWholeTenant } from '../../model/scope.ts'
import { noBurst } from '../../model/screening/flood.ts'
import type { Instant } from '../../model/time.ts'
import { type Outcome, type TrustStatus, trustOf } from '../../model/trust/score.ts'
import { rounded, type Writer } from '../../model/trust/writer.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { WriterName } from '../../storage/memory/writers.ts'
import type { Call } from '../gate/call.ts'
import type { CommitHook } from '../gate/commit-hook.ts'

const ADMITTED = new WeakMap<Call, Writer>()

/** Refuses writes from a blocked agent. */
export const WRITER_CHECK: CommitHook = {
  async admit(call, { writers }) {
    const { actor, scope, oversees } = call.caller
    if (call.operation.permission !== 'write' || oversees) return undefined
    const name = { actor, user: scope.user }
    const known = await writers.named(name)
    return async (tables) => {
      const writer = known ?? newWriter(call, tables, name)
      ADMITTED.set(call, await unlessBlocked(call, tables, writer))
    }
  },
}

/** The call's writer with its current status, inside a write's commit. Undefined for an owner. */
export function writerOf(call: Call): Writer | undefined {
  return ADMITTED.get(call)
}

/** A writer that is not saved yet. */
export function newWriter({ runtime, present }: Call, { state }: Tables, name: WriterName): Writer {
  return {
    ...name,
    seq: ++state.lastTrust,
    id: runtime.newEventId(),
    status: 'trusted',
    firstSeen: present.clock,
    writes: 0,
    burst: noBurst(present.clock),
  }
}

/** Returns the writer with its current status, or throws if it is blocked. Time only improves trust. */
async function unlessBlocked(call: Call, tables: Tables, writer: Writer): Promise<Writer> {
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

/** Owners, and actors that have not written yet, are trusted. */
export async function statusOf(tables: Tables, caller: Caller, now: Instant): Promise<TrustStatus> {
  const { actor, scope, oversees } = caller
  const writer = !oversees && (await tables.writers.named({ actor, user: scope.user }))
  if (!writer) return 'trusted'
  return trustOf(writer.firstSeen, await tables.outcomes.of(writer.id), now).trust.status
}

/** Throws if the writer is on probation. For actions that cannot wait for review. */
export function expectNoProbation(call: Call, deed: string): void {
  if (writerOf(call)?.status !== 'probation') return
  throw new AsknownError(
    'FORBIDDEN',
    `This actor is on probation, since earlier writes were rejected, voided or quarantined, so it ` +
      `may not ${deed}. It can save memories, which wait for review.`,
  )
}

/** The user whose writers the caller oversees: `''` for writers with no user, and undefined for all users. */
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
