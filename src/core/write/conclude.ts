import { commitmentTo } from '../../model/audit/commitment.ts'
import { countBy } from '../../model/collections.ts'
import { AsknownError, withoutRefusals } from '../../model/errors.ts'
import { mapPaced } from '../../model/pace.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { spareOtherWriters } from '../marks/hand-over.ts'
import { dropWhatIsMoot } from '../marks/marking.ts'
import { addOutcomes, judge } from '../writers/judgement.ts'
import type { Decided } from './decide.ts'
import { keptBy } from './decide.ts'
import type { Addition, Decision } from './plan.ts'
import type { Precedents } from './precedents.ts'
import type { Correction } from './prepare.ts'
import type { WriteResult } from './results.ts'
import { resultsOf } from './results.ts'
import { countQuarantined } from './screening.ts'
/**
 * Runs after a batch's changes are applied: computes its memories' standings, and records its audit event. It runs no
 * queries for a note that has no claims, changes no older memory and does not wait for review.
 */
export async function concludeBatch(
  call: Call,
  tables: Tables,
  decided: Decided,
  { keyUses, correction }: { keyUses: Precedents['keyUses']; correction: Correction | undefined },
): Promise<Map<Decision, WriteResult>> {
  const { changes, clashes, blamed } = decided
  await dropWhatIsMoot(tables, changes.marks)
  await spareOtherWriters(call, tables)
  const results = await resultsOf(call, tables, withoutRefusals(decided.plan), { keyUses, clashes })

  const trust = blamed && (await addOutcomes(call, tables, blamed.writer, blamed.findings))
  const fallen = trust && trust.status !== 'trusted' && { writer: trust }
  const verdict =
    correction && !correction.move && (await judge(call, tables, correction, 'corrected'))
  await record(call, decided, results)
  for (const result of results.values()) Object.assign(result, fallen, verdict)
  return results
}

async function record(
  call: Call,
  { plan, changes, additions }: Decided,
  results: ReadonlyMap<Decision, WriteResult>,
): Promise<void> {
  const salts = new Map(changes.memories.map(({ memory, salt }) => [memory, salt]))
  const commitmentOf = ({ memory, claims }: Addition): string =>
    commitmentTo(salts.get(memory) as string, memory, claims)
  const decisions = withoutRefusals(plan)
  const refusals = plan.filter((step) => step instanceof AsknownError)
  const changed = decisions.map(({ write }) => write.correction?.id ?? write.draft.replaces ?? null)
  call.record({
    quarantined: countQuarantined(additions) || undefined,
    memories: decisions.flatMap((decision) => results.get(decision)?.id ?? []),
    commitments: await mapPaced(decisions, (one) =>
      one.outcome === 'stored' ? commitmentOf(one) : null,
    ),
    replaces: changed.some(Boolean) ? changed : undefined,
    refused: refusals.length > 0 ? countBy(refusals, ({ code }) => code) : undefined,
  })
  const duplicates = decisions.flatMap((decision) => keptBy(decision) ?? [])
  if (duplicates.length === 0) return
  const memories = duplicates.map(({ memory }) => memory.id)
  call.recordApart({
    how: 'duplicate',
    memories,
    commitments: await mapPaced(duplicates, commitmentOf),
  })
}
