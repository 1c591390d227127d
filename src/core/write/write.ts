import { isDeepStrictEqual } from 'node:util'
import { commitment } from '../../model/audit/event.ts'
import { keyBy } from '../../model/collections.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
import type { Draft } from '../../model/memory-input.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import type { Call } from '../gate/call.ts'
import { type Decision, planWrites } from './plan.ts'
import { loadPrecedents } from './precedents.ts'
import { type Prepared, preparer } from './prepare.ts'
import { shelve } from './shelve.ts'

/** What a refusal of one input turns into. Throwing from here leaves nothing written. */
type OnRefusal<T> = (refusal: AsknownError, position: number) => T

/** The path of every write: prepare outside the lock; then read, decide and apply in one commit. */
export async function writeDrafts<Accepted, Refused>(
  call: Call,
  drafts: readonly (Draft | AsknownError)[],
  answer: { accepted(decision: Decision): Accepted; refused: OnRefusal<Refused> },
): Promise<(Accepted | Refused)[]> {
  const { caller, runtime } = call
  const prepareAll = (patterns: readonly SecretPattern[]): (Prepared | AsknownError)[] => {
    const prepare = preparer(caller, call.keys, patterns)
    return drafts.map((draft) =>
      draft instanceof AsknownError ? draft : orRefusal(() => prepare(draft)),
    )
  }
  // Reading the patterns first would cost a transaction, and let calls overtake each other.
  const assumed = runtime.lastPatterns.get(caller.tenant) ?? []
  const prepared = prepareAll(assumed)

  return call.commit(async (tables, now) => {
    const { secretPatterns } = tables.state
    const writes = isDeepStrictEqual(secretPatterns, assumed)
      ? prepared
      : prepareAll(secretPatterns)
    runtime.lastPatterns.set(caller.tenant, secretPatterns)

    const precedents = await loadPrecedents(call, tables, withoutRefusals(writes))
    const { lastMemory } = tables.state
    const plan = planWrites(writes, precedents, {
      caller,
      now,
      lastMemory,
      newId: runtime.newMemoryId,
    })
    const answers = plan.map((step, position) =>
      step instanceof AsknownError ? answer.refused(step, position) : answer.accepted(step),
    )

    const decisions = withoutRefusals(plan)
    const additions = decisions.flatMap(({ memory, write }) => (memory ? { memory, write } : []))
    const stored = keyBy(await shelve(tables, additions, caller.scope), ({ memory }) => memory)
    await tables.idempotency.insert(decisions.flatMap(({ keyUse }) => keyUse ?? []))

    call.record({
      memories: decisions.map(({ id }) => id),
      commitments: decisions.map(({ memory }) => {
        const added = memory && stored.get(memory)
        return added ? commitment(added.salt, added.memory.text) : null
      }),
      refused: decisions.length < plan.length ? countByCode(plan) : undefined,
    })
    return answers
  })
}

function withoutRefusals<T>(steps: readonly (T | AsknownError)[]): T[] {
  return steps.filter((step): step is T => !(step instanceof AsknownError))
}

function countByCode(plan: readonly (Decision | AsknownError)[]): Record<string, number> {
  const counts: Record<string, number> = {}
  for (const step of plan) {
    if (step instanceof AsknownError) counts[step.code] = (counts[step.code] ?? 0) + 1
  }
  return counts
}
