import * as z from 'zod'
import { groupBy, keyBy, unique } from '../../../model/collections.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Mark, NewMark } from '../../../model/standing/marks.ts'
import { EARLIEST, type Instant, time, toIso } from '../../../model/time.ts'
import { planReversal, type Reversal } from '../../../model/trust/reversal.ts'
import { identifier } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'
import { operation, withOptions } from '../../gate/operation.ts'
import { authorityOf } from '../../revise/authority.ts'
import { addMarks } from '../../revise/marking.ts'
import { withDerived } from '../erasure/erase.ts'
import { judge } from './judgement.ts'

const input = z.strictObject({
  actor: identifier,
  /** Only what it did at or after this time. */
  since: time.optional(),
  /** Only count what would change. */
  dryRun: z.boolean().default(false),
})
export type UndoOptions = Omit<z.input<typeof input>, 'actor'>

const undoing = z.object({
  /** The id of its event in the audit log, which lists every voided id. */
  id: z.string(),
  at: z.string(),
  /** How many memories were voided, `derived` ones included. */
  voided: z.number(),
  /** How many of them are others', and went because they cite one of the actor's. */
  derived: z.number(),
  /** How many that it had replaced, corrected or retracted are free of that. */
  restored: z.number(),
  /** The first 100 of each. */
  ids: z.object({ voided: z.array(z.string()), restored: z.array(z.string()) }),
  dryRun: z.boolean(),
})
export type Undoing = z.output<typeof undoing>

interface Plan extends Reversal {
  written: ReadonlySet<string>
}

export const undo = operation({
  name: 'actors.undo',
  permission: 'govern',
  input,
  output: undoing,
  request: (actor: string, options?: UndoOptions) => withOptions({ actor }, options),
  run({ actor, since = EARLIEST, dryRun }, call) {
    const work = async (tables: Tables, now: Instant): Promise<Undoing> => {
      const planned = await plan(call, tables, { actor, since, now })
      const { voided, restored, written } = planned
      if (dryRun) call.record({ dryRun })
      else await carryOut(call, tables, planned, now)
      const first = (ids: string[]): string[] => ids.slice(0, LIMITS.relatives)
      return {
        id: call.id,
        at: toIso(now),
        voided: voided.length,
        derived: voided.filter((id) => !written.has(id)).length,
        restored: restored.length,
        ids: { voided: first(voided), restored: first(restored) },
        dryRun,
      }
    }
    return dryRun ? call.read(work) : call.commit(work)
  },
})

/** It reaches what was done within the caller's scope or from it, and so no other customer's. */
async function plan(
  call: Call,
  tables: Tables,
  { actor, since, now }: { actor: string; since: Instant; now: Instant },
): Promise<Plan> {
  const shelves = (await tables.shelves.within(call.caller.scope)).map(({ id }) => id)
  const written = await tables.selections.writtenBy(shelves, actor, since)
  const all = await withDerived(tables, await tables.memories.filings('id', written))
  const ids = all.map(({ id }) => id)
  const own = await tables.marks.by(actor, since, shelves)
  const around = [
    ...(await tables.marks.find('memory', unique([...ids, ...own.map(({ memory }) => memory)]))),
    ...(await tables.marks.find('other', ids)),
  ]
  const marks: Mark[] = [...keyBy(around, ({ seq }) => seq).values()].sort((a, b) => a.seq - b.seq)
  const inReach = new Set(own.map(({ seq }) => seq))
  const reversal = planReversal({ actor, since, memories: new Set(ids), marks, inReach }, now)
  if (call.access.objections('review').length > 0) {
    const touched = await tables.memories.outlines('id', [...reversal.voided, ...reversal.restored])
    for (const memory of touched) call.access.expect('review', memory)
  }
  return { ...reversal, written: new Set(written) }
}

async function carryOut(call: Call, tables: Tables, planned: Plan, now: Instant): Promise<void> {
  const { actor } = call.caller
  const { lifted, revived, voided, restored, written } = planned
  const made = { type: 'void', actor, origin: authorityOf(call.caller), at: now } as const
  await tables.marks.lift(lifted, { at: now, outcome: 'dropped', actor })
  for (const byOne of groupBy(revived, (mark) => mark.actor).values()) await addMarks(tables, byOne)
  await addMarks(
    tables,
    voided.map((memory): NewMark => ({ ...made, memory })),
  )

  call.record({ memories: voided, how: 'void' })
  // However much is undone, it is one finding for each score that the actor has.
  const own = await tables.memories.outlines(
    'id',
    voided.filter((id) => written.has(id)),
  )
  for (const memories of groupBy(own, ({ scope }) => scope.user).values()) {
    const vouchedFor = memories.find(({ origin }) => origin !== 'external')
    await judge(call, tables, vouchedFor ?? memories[0], 'voided', now)
  }
  if (restored.length > 0) call.recordApart({ memories: restored, how: 'restore' })
}
