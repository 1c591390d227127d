import * as z from 'zod'
import { groupBy, idsOf, keyBy, unique } from '../../../model/collections.ts'
import type { CitationStep } from '../../../model/copies/inferred-links.ts'
import { inferredReach } from '../../../model/copies/inferred-links.ts'
import { unfinished } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { NewMark } from '../../../model/marks/marks.ts'
import { forbiddenBy } from '../../../model/rules/access.ts'
import { isWithin } from '../../../model/scope.ts'
import { stands } from '../../../model/standing/standing.ts'
import { EARLIEST, type Instant, isoTime, time, toIso } from '../../../model/time.ts'
import { type Deeds, doingOf, planReversal, type Reversal } from '../../../model/trust/reversal.ts'
import { identifier } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { unlearnFrom } from '../../learning/learning.ts'
import { restoreFirst } from '../../log/behind.ts'
import { followCitations } from '../../lookup/derived.ts'
import { inferredReachOf } from '../../lookup/inferred.ts'
import { assess } from '../../lookup/standing-inputs.ts'
import { handOver } from '../../marks/hand-over.ts'
import { addMarks } from '../../marks/marking.ts'
import { signed } from '../../marks/signed.ts'
import { knownTimeAt } from '../../runtime/tenant-clock.ts'
import { judge, userBehind } from '../../writers/judgement.ts'

const input = z.strictObject({
  actor: identifier,
  /** Only what the actor did at or after this time. */
  since: time.optional(),
  /** Only count what would change. */
  dryRun: z.boolean().default(false),
})
export type UndoOptions = Omit<z.input<typeof input>, 'actor'>

const undoing = z.object({
  /** The id of its event in the audit log, which lists every voided id. */
  id: z.string(),
  at: isoTime,
  /** How many memories were voided, `derived` ones included. */
  voided: z.int(),
  /** How many of them are by other writers, and were voided because they cite the actor's memories. */
  derived: z.int(),
  ...inferredReach.shape,
  /** How many memories that the actor had replaced, corrected or retracted are in use again. */
  restored: z.int(),
  /** The first 100 of each. */
  ids: z.object({ voided: z.array(z.string()), restored: z.array(z.string()) }),
  dryRun: z.boolean(),
})
export type Undoing = z.output<typeof undoing>

interface Plan extends Reversal {
  written: ReadonlySet<string>
  deeds: Deeds
  steps: readonly CitationStep[]
}

export const undo = operation({
  name: 'actors.undo',
  summary: 'Undo the changes of an actor',
  args: ['actor', '...'],
  permission: 'govern',
  input,
  output: undoing,
  async run({ actor, since = EARLIEST, dryRun }, call) {
    const work = async (tables: Tables, now: Instant): Promise<Undoing> => {
      if (!dryRun && tables.state.isBehind) throw restoreFirst()
      const from = (await knownTimeAt(tables, since - 1)) + 1
      const planned = await plan(call, tables, { actor, since: from, now })
      const { voided, restored, written } = planned
      const due = new Set(voided)
      const steps = planned.steps.filter(({ to }) => due.has(to))
      if (dryRun) call.record({ dryRun })
      else await carryOut(call, tables, planned, now)
      const first = (ids: string[]): string[] => ids.slice(0, LIMITS.relatives)
      return {
        id: call.id,
        at: toIso(call.present.clock),
        voided: voided.length,
        derived: voided.filter((id) => !written.has(id)).length,
        ...(dryRun && (await inferredReachOf(call, tables, written, steps))),
        restored: restored.length,
        ids: { voided: first(voided), restored: first(restored) },
        dryRun,
      }
    }
    if (dryRun) return call.read(work)
    const undone = await call.commit(work)
    await unlearnFrom(call, actor, since).catch(
      unfinished('The actor is undone, but its feedback is not removed'),
    )
    return undone
  },
})

/** Covers only what was done within or from the caller's scope, so other customers' data is untouched. */
async function plan(
  call: Call,
  tables: Tables,
  { actor, since, now }: { actor: string; since: Instant; now: Instant },
): Promise<Plan> {
  const shelves = await tables.shelves.idsWithin(call.caller.scope)
  const written = await tables.selections.writtenBy(shelves, actor, since)
  const { memories: all, steps } = await followCitations(
    tables,
    await tables.memories.filings('id', written),
  )
  const ids = idsOf(all)
  const memories =
    since === EARLIEST ? written : await tables.selections.writtenBy(shelves, actor, EARLIEST)
  const own = await tables.marks.by(actor, since, { shelves, memories })
  const deeds: Deeds = {
    doomed: new Set(ids),
    made: own.filter((mark) => mark.actor === actor && mark.at >= since),
    ended: own.filter(({ lifted }) => lifted?.actor === actor && lifted.at >= since),
  }
  const around = [
    ...(await tables.marks.find('memory', unique([...ids, ...own.map(({ memory }) => memory)]))),
    ...(await tables.marks.find('other', ids)),
  ]
  const marks = [...keyBy(around, ({ seq }) => seq).values()].sort((a, b) => a.seq - b.seq)
  const undone = marks.filter(doingOf(deeds)).filter(({ lifted }) => !lifted)
  const reversal = planReversal(deeds, { marks, moot: await tables.marks.mootBy(undone) }, now)
  await expectUndoable(call, tables, [...reversal.voided, ...reversal.restored])
  const restored = await standingAfter(call, tables, reversal, deeds)
  return { ...reversal, restored, written: new Set(written), deeds, steps }
}

/** The restored memories that will really be in use again, because nothing else retracts or supersedes them. */
async function standingAfter(
  call: Call,
  tables: Tables,
  { restored, lifted, added }: Reversal,
  { doomed }: Deeds,
): Promise<string[]> {
  const memories = await tables.memories.outlines('id', restored)
  const gone = new Set(lifted.map(({ seq }) => seq))
  const marks = [
    ...(await tables.marks.find('memory', restored)).filter(({ seq }) => !gone.has(seq)),
    ...added.map((mark, at) => ({ ...mark, seq: tables.state.lastMark + at + 1 })),
  ]
  const assessment = await assess(call, tables, memories, call.present, marks)
  const holding = memories.filter((memory) => {
    const { standing, reason } = assessment.statusOf(memory)
    return stands(standing) || (reason?.cause === 'followed' && doomed.has(reason.memory ?? ''))
  })
  const ids = new Set(idsOf(holding))
  return restored.filter((id) => ids.has(id))
}

/** Rules made from a narrower scope are ignored, so that they cannot prevent undoing a shared agent. */
async function expectUndoable(
  { access, caller }: Call,
  tables: Tables,
  ids: string[],
): Promise<void> {
  const rules = [...access.denials('review'), ...access.denials('write')].filter(({ keeper }) =>
    isWithin(caller.scope, keeper),
  )
  for (const memory of await tables.memories.outlines('id', rules.length > 0 ? ids : [])) {
    const rule = access.firstOn(rules, memory)
    if (rule) throw forbiddenBy(rule, 'write', memory)
  }
}

async function carryOut(call: Call, tables: Tables, planned: Plan, now: Instant): Promise<void> {
  const { actor } = call.caller
  const { lifted, added, voided, restored, written, deeds } = planned
  const made = { type: 'void', ...signed(call, now) } as const
  await tables.marks.lift(lifted, { at: now, outcome: 'dropped', actor })
  await addMarks(tables, added)
  await handOver(tables, deeds.doomed, { at: now, isUndone: doingOf(deeds) })
  await addMarks(
    tables,
    voided.map((memory): NewMark => ({ ...made, memory })),
  )

  call.record({ memories: voided, how: 'void' })
  // Record one outcome for each of the actor's trust scores (one per user), however many memories are voided.
  const own = await tables.memories.outlines(
    'id',
    voided.filter((id) => written.has(id)),
  )
  for (const memories of groupBy(own, userBehind).values()) {
    const vouchedFor = memories.filter(({ origin }) => origin !== 'external')
    const authored = vouchedFor.find(({ kind }) => kind !== 'turn')
    await judge(call, tables, authored ?? vouchedFor[0] ?? memories[0], 'voided')
  }
  if (restored.length > 0) call.recordApart({ memories: restored, how: 'restore' })
}
