import * as z from 'zod'
import { chunks, groupBy, keyBy } from '../../model/collections.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { giveWay } from '../../model/pace.ts'
import type { Status } from '../../model/standing/standing.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { statusesOf } from '../lookup/present.ts'
import { changeResult } from '../marks/outcome.ts'
import { stageConflicts } from './conflicts.ts'
import type { SuspectedConflict } from './lookalikes.ts'
import type { Decision } from './plan.ts'

const FACTS_A_STEP = 128

export const writeResult = changeResult.extend({
  /** A `duplicate` stored nothing, and has the id of the memory that it matched. */
  outcome: z.enum(['stored', 'duplicate', 'queued']),
  /** The kinds of secret that were redacted before storing. */
  redacted: z.array(z.string()),
  /** The ids of the memories that it seems to contradict. Each is only a suggestion, queued for review. */
  conflicts: z.array(z.string()),
  /** The ids of the memories that it was found to repeat, and so cites. Absent if there are none. */
  repeats: z.array(z.string()).optional(),
})
export type WriteResult = z.output<typeof writeResult>

/** Computes the written memories' standings, and stores the results for retries. Conflicts need `clashes`. */
export async function resultsOf(
  call: Call,
  tables: Tables,
  decisions: readonly Decision[],
  {
    keyUses,
    clashes,
  }: { keyUses: ReadonlyMap<string, KeyUse>; clashes: readonly SuspectedConflict[] | undefined },
): Promise<Map<Decision, WriteResult>> {
  const fresh = decisions.filter((decision) => decision.outcome !== 'retry')
  const statusOf = await statuses(call, tables, fresh)
  const additions = fresh.filter((decision) => decision.outcome === 'stored')
  const conflicts =
    clashes && (await stageConflicts(call, tables, additions, { clashes, statusOf }))

  const results = new Map<Decision, WriteResult>()
  const uses: KeyUse[] = []
  for (const decision of fresh) {
    const { outcome, memory, write } = decision
    const found = (outcome === 'stored' && conflicts?.get(memory.id)) || []
    const repeats = outcome === 'stored' && decision.repeats.length > 0 && [...decision.repeats]
    const result = {
      id: memory.id,
      outcome,
      ...statusOf(memory),
      conflicts: found,
      ...(repeats && { repeats }),
    }
    results.set(decision, Object.assign({}, result, { redacted: write.redacted }))
    const use = write.idempotency && keyUses.get(write.idempotency.key)
    if (use) uses.push({ ...use, result })
  }
  tables.idempotency.insert(uses)

  const firsts = keyBy([...keyUses.values(), ...uses], ({ key }) => key)
  for (const decision of decisions) {
    const first = decision.outcome === 'retry' ? firsts.get(decision.key) : undefined
    if (first?.result)
      results.set(decision, {
        id: first.memory,
        ...first.result,
        redacted: decision.write.redacted,
      })
  }
  return results
}

/** A new memory with no claim, mark or `validUntil` is current, and needs no query. */
async function statuses(
  call: Call,
  tables: Tables,
  decisions: readonly Exclude<Decision, { outcome: 'retry' }>[],
): Promise<(memory: Outline) => Status> {
  const involved = decisions.filter(
    (decision) =>
      decision.outcome === 'duplicate' ||
      decision.claims.length + decision.marks.length > 0 ||
      decision.memory.validUntil !== undefined,
  )
  // Keep one fact's claims in one chunk, or each chunk would read that fact's history again.
  const byFact = groupBy(
    involved,
    (one) => (one.outcome === 'stored' && one.claims[0]?.fact) || one.memory.id,
  )
  const byId = new Map<string, Status | undefined>()
  for (const groups of chunks([...byFact.values()], FACTS_A_STEP)) {
    if (byId.size > 0) await giveWay()
    const memories = groups.flat().map(({ memory }) => memory)
    const found = await statusesOf(call, tables, memories, call.present)
    for (const [at, { id }] of memories.entries()) byId.set(id, found[at])
  }
  return ({ id }) => byId.get(id) ?? { standing: 'current' }
}
