import { type AsknownError, withoutRefusals } from '../../model/errors.ts'
import type { Writer } from '../../model/trust/writer.ts'
import type { Changes, Shelved } from '../../storage/memory/changes.ts'
import { commitNumber, takeCommitNumber } from '../../storage/memory/tenants.ts'
import { writerKey } from '../../storage/memory/writers.ts'
import type { CommitSoFar } from '../gate/mutation.ts'
import type { NewOutcome } from '../writers/judgement.ts'
import { type Batch, LONGEST_EVERYDAY, type LoadedBatch } from './batch.ts'
import type { SuspectedConflict } from './lookalikes.ts'
import type { Addition, Decision, Situation } from './plan.ts'
import { planWrites } from './plan.ts'
import { account, writerStateOf } from './screening.ts'
import { shelve } from './shelve.ts'
/** The outcome of deciding a batch. */
export interface Decided {
  /** One for each draft. */
  plan: (Decision | AsknownError)[]
  changes: Changes
  /** The new memories, without the duplicates that are kept in reserve. */
  additions: Addition[]
  /** Undefined for an import. */
  clashes: SuspectedConflict[] | undefined
  /** The writer and its faults, if the batch lowers its trust. */
  blamed: { writer: Writer; findings: NewOutcome[] } | undefined
}

/** The inputs to a write's decision, other than the store's rows. */
export type Circumstances = Pick<Situation, 'access' | 'now' | 'clock' | 'saidAt' | 'newId'> & {
  /** Undefined for an owner. */
  writer: Writer | undefined
}

/** Decides a batch, with no I/O. It advances the counters in the call's own copy of the state. */
export async function decideBatch(
  { batch, precedents, shelves }: LoadedBatch,
  circumstances: Circumstances,
  soFar: CommitSoFar,
): Promise<Decided> {
  const { state, earlier } = soFar
  const { writer: admitted, clock } = circumstances
  const latest = admitted && (earlier.writers.get(writerKey(admitted)) ?? admitted)
  const conduct = writerStateOf(latest, batch.writes, clock)
  const plan = await planWrites(batch.steps, precedents, {
    ...circumstances,
    writer: conduct,
    commit: commitNumber(state),
    lastMemory: state.lastMemory,
    lastClaim: state.lastClaim,
  })
  const decisions = withoutRefusals(plan)
  const additions = decisions.filter((decision) => decision.outcome === 'stored')
  const all = decisions.flatMap((one) => (one.outcome === 'stored' ? one : (keptBy(one) ?? [])))
  const changes = await shelve(all, { shelves, named: precedents.named.live }, soFar)
  // Order the next call's undated claims after these, even within the same millisecond.
  if (changes.claims.length > 0) takeCommitNumber(state)

  const accounted =
    conduct.writer && additions.length > 0 && account(conduct.writer, { additions, precedents })
  if (accounted) changes.writers.set(writerKey(accounted.writer), accounted.writer)
  return {
    plan,
    changes,
    additions,
    clashes:
      additions.length > LONGEST_EVERYDAY
        ? undefined
        : clashesOf(batch, additions, [...earlier.memories, ...changes.memories]),
    blamed: accounted && accounted.findings.length > 0 ? accounted : undefined,
  }
}

export function keptBy(decision: Decision): Addition | undefined {
  return decision.outcome === 'duplicate' ? decision.kept : undefined
}

/** A memory does not conflict with one that it cites or marks. */
function clashesOf(
  { searches }: Batch,
  additions: readonly Addition[],
  unstored: readonly Shelved[],
): SuspectedConflict[] {
  return additions.flatMap(({ write, memory, marks }) => {
    const settled = [...write.draft.cites, ...marks.map((mark) => mark.memory)]
    const clashes = searches.get(write)?.clashesOf(memory, unstored) ?? []
    return clashes.filter(({ older }) => !settled.includes(older))
  })
}
