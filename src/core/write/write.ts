import { isDeepStrictEqual } from 'node:util'
import { commitmentTo } from '../../model/audit/commitment.ts'
import { countBy, keyBy } from '../../model/collections.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
import { indexerFor } from '../../model/index/entry.ts'
import type { Draft } from '../../model/memory-input.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import { commitNumber } from '../../storage/memory/tenants.ts'
import { anchoringsOf } from '../anchors/anchoring.ts'
import { readAgain } from '../extraction/queue.ts'
import type { Call, Work } from '../gate/call.ts'
import { judge } from '../govern/trust/judgement.ts'
import { spareOtherWriters } from '../revise/hand-over.ts'
import { type Addition, type Decision, planWrites } from './plan.ts'
import { loadPrecedents } from './precedents.ts'
import { type Correction, type Prepared, preparer } from './prepare.ts'
import { resultsOf, type WriteResult } from './results.ts'
import { account, writerStateOf } from './screening.ts'
import { shelve } from './shelve.ts'

/** What becomes of each input. Throwing from here leaves nothing written. */
interface Answers<T> {
  accepted(result: WriteResult, isRetry: boolean): T
  refused(refusal: AsknownError, position: number): T
}

/** The path of every write: prepare outside the lock; then read, decide and apply in one commit. */
export async function writeDrafts<T>(
  call: Call,
  drafts: readonly (Draft | AsknownError)[],
  answers: Answers<T>,
  correction?: Correction,
): Promise<T[]> {
  return call.commit(await writing(call, drafts, answers, correction))
}

/** Prepares the drafts, and gives the rest of the work, for a commit to do. */
export async function writing<T>(
  call: Call,
  drafts: readonly (Draft | AsknownError)[],
  answers: Answers<T>,
  correction?: Correction,
): Promise<Work<T[]>> {
  const { caller, runtime } = call
  const valid = withoutRefusals(drafts)
  const texts = valid.map(({ text }) => text)
  const index = await indexerFor(texts, runtime.clock())
  const anchorings = correction?.move
    ? undefined
    : await anchoringsOf(call, valid, correction?.scope ?? caller.scope)
  const prepareAll = (patterns: readonly SecretPattern[]): (Prepared | AsknownError)[] => {
    const prepare = preparer(call, index, patterns, correction)
    return drafts.map((draft) => {
      if (draft instanceof AsknownError) return draft
      const anchoring = anchorings?.get(draft)
      return anchoring instanceof AsknownError
        ? anchoring
        : orRefusal(() => prepare(draft, anchoring))
    })
  }
  // Reading the patterns first would cost a transaction, and let calls overtake each other.
  const assumed = runtime.lastPatterns.get(caller.tenant) ?? []
  const prepared = prepareAll(assumed)

  return async (tables, now) => {
    const { secretPatterns } = tables.state
    const writes = isDeepStrictEqual(secretPatterns, assumed)
      ? prepared
      : prepareAll(secretPatterns)
    runtime.lastPatterns.set(caller.tenant, secretPatterns)

    const precedents = await loadPrecedents(call, tables, withoutRefusals(writes), now)
    const { lastMemory, lastClaim } = tables.state
    const writerState = writerStateOf(call, withoutRefusals(writes))
    const { clock } = call.present
    const plan = planWrites(writes, precedents, {
      access: call.access,
      writer: writerState,
      now,
      clock,
      saidAt: Math.min(call.delivery.madeAt ?? clock, clock),
      commit: commitNumber(tables.state),
      lastMemory,
      lastClaim,
      newId: runtime.newMemoryId,
    })
    const refusals = plan.map((step, position) =>
      step instanceof AsknownError ? answers.refused(step, position) : undefined,
    )

    const decisions = withoutRefusals(plan)
    const additions = decisions.filter((decision) => decision.outcome === 'stored')
    const duplicates = decisions.flatMap((one) => (one.outcome === 'duplicate' && one.kept) || [])
    const all = [...additions, ...duplicates].sort((a, b) => a.memory.seq - b.memory.seq)
    const stored = keyBy(await shelve(tables, all), ({ memory }) => memory)
    await spareOtherWriters(call, tables)
    const commitmentOf = ({ memory, claims }: Addition): string =>
      commitmentTo((stored.get(memory) as StoredMemory).salt, memory, claims)
    if (correction?.kind === 'turn') await readAgain(tables, correction.id, additions)
    const results = await resultsOf(call, tables, decisions, { keyUses: precedents.keyUses, now })

    const fallen = await account(call, tables, { ...writerState, additions, precedents })
    const verdict =
      correction && !correction.move && (await judge(call, tables, correction, 'corrected'))

    const changed = decisions.map(({ write }) => correction?.id ?? write.draft.replaces ?? null)
    call.record({
      memories: decisions.flatMap((decision) => results.get(decision)?.id ?? []),
      commitments: decisions.map((one) => (one.outcome === 'stored' ? commitmentOf(one) : null)),
      replaces: changed.some(Boolean) ? changed : undefined,
      refused: decisions.length < plan.length ? countByCode(plan) : undefined,
    })
    if (duplicates.length > 0) {
      const memories = duplicates.map(({ memory }) => memory.id)
      call.recordApart({ how: 'duplicate', memories, commitments: duplicates.map(commitmentOf) })
    }
    return plan.map((step, position) =>
      step instanceof AsknownError
        ? (refusals[position] as T)
        : answers.accepted(
            { ...(results.get(step) as WriteResult), ...fallen, ...verdict },
            step.outcome === 'retry',
          ),
    )
  }
}

function withoutRefusals<T>(steps: readonly (T | AsknownError)[]): T[] {
  return steps.filter((step): step is T => !(step instanceof AsknownError))
}

function countByCode(plan: readonly (Decision | AsknownError)[]): Record<string, number> {
  const refusals = plan.filter((step) => step instanceof AsknownError)
  return countBy(refusals, ({ code }) => code)
}
