import * as z from 'zod'
import { idsOf, unique } from '../../../model/collections.ts'
import { inferredReach } from '../../../model/copies/inferred-links.ts'
import { AsknownError } from '../../../model/errors.ts'
import { narrow } from '../../../model/identity.ts'
import { label } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { source } from '../../../model/memory/filter.ts'
import type { LocalScope } from '../../../model/scope.ts'
import { isoTime, toIso } from '../../../model/time.ts'
import { identifier } from '../../../model/validation.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { operation } from '../../gate/operation.ts'
import { restoreFirst } from '../../log/behind.ts'
import { inferredReachOf } from '../../lookup/inferred.ts'
import { outlinesInReach } from '../../lookup/lookup.ts'
import { finishErasure, scrubbing } from '../../scrub/scrub.ts'
import { eraseAndRecord } from './erase.ts'
import { expectErasable } from './objections.ts'
import { eraseTraces, withinScope } from './scope.ts'
import { filedByIds, selectors, spreadOptionsFor } from './selection.ts'
import { type SpreadOptions, spreadOf } from './spread.ts'
import { memoriesOn, subject } from './subject.ts'
import { lift, mayLift, tombstonesOf } from './unblock.ts'

const input = selectors
  .extend({
    /** Instead of `ids` or `scope`: the memories from one source, matched as by the `ref` filter. */
    ref: source.optional(),
    /** Or what one actor wrote. */
    actor: identifier.optional(),
    /** Or all that one user has said on a subject, or in a thread. `scope` then only identifies the user. */
    subject: subject.optional(),
    thread: label.optional(),
    /** Refuse the erased text if it is saved again in its scope. Default: true. */
    block: z.boolean().default(true),
    /** Only count what would be erased. */
    dryRun: z.boolean().default(false),
  })
  .refine(
    ({ ids, scope, ref, actor, subject, thread }) =>
      [ids, scope && !(subject || thread), ref, actor, subject, thread].filter(Boolean).length ===
        1 && !(ids && scope),
    'give either ids or scope or ref or actor or subject or thread, and only one',
  )
export type ForgetOptions = z.input<typeof input>

const output = z.object({
  /** The id of its event in the audit log, which lists every erased id. */
  id: z.string(),
  at: isoTime,
  /** How many memories were erased, `derived` ones included. */
  erased: z.int(),
  /** How many of them were not requested, but contain the words of a requested memory. */
  derived: z.int(),
  ...inferredReach.shape,
  blocked: z.boolean(),
  ...scrubbing.shape,
  dryRun: z.boolean(),
  /** In a dry run: the first 100 ids that would be erased, except those that the caller cannot read. */
  ids: z.array(z.string()).optional(),
})
export type ForgetResult = z.output<typeof output>

export const forget = operation({
  name: 'forget',
  summary: 'Erase memories, and all that cites them',
  permission: 'erase',
  input,
  output,
  names: ({ ids = [] }) => ids,
  async run({ ids = [], ref, actor, subject, thread, block, dryRun, ...given }, call) {
    const whose = narrow(call.caller, given.scope ?? {})
    const scope = given.scope && !(subject || thread) ? whose : undefined
    const select = async (tables: Tables): Promise<[FiledId[], SpreadOptions]> => {
      if (subject) {
        const found = await memoriesOn(tables, whose, subject)
        return [await tables.memories.filings('id', found.ids), { spared: idsOf(found.spared) }]
      }
      if (thread) return [await ofThread(tables, whose, thread), {}]
      if (scope || ref || actor)
        return [await withinScope(tables, whose, { ref, actor }), { isOfScope: !!scope }]
      return [await filedByIds(call, tables, ids), spreadOptionsFor(call, ids)]
    }
    const survey = async (tables: Tables): Promise<[FiledId[], ForgetResult, SpreadOptions]> => {
      const [named, options] = await select(tables)
      const { memories: all, steps } = await spreadOf(tables, named, options)
      await expectErasable(call, tables, all)
      const counts = { erased: all.length, derived: all.length - named.length }
      return [
        all,
        {
          id: call.id,
          at: toIso(call.present.clock),
          ...counts,
          ...(dryRun && (await inferredReachOf(call, tables, idsOf(named), steps))),
          blocked: block,
          scrubbed: false,
          remains: [],
          dryRun,
        },
        options,
      ]
    }

    if (dryRun) {
      call.record({ dryRun })
      return call.read(async (tables) => {
        const [memories, result] = await survey(tables)
        const first = memories.slice(0, LIMITS.relatives).map(({ id }) => id)
        const readable = await outlinesInReach(tables, call.clearance, first)
        return { ...result, ids: first.filter((id) => readable.has(id)) }
      })
    }

    const result = await call.commitToLedger(async (tables) => {
      if ((ref || actor || subject || thread) && tables.state.isBehind) throw restoreFirst()
      const [memories, result, { spared }] = await survey(tables)
      const unblocked = block
        ? []
        : await lift(
            tables,
            (await tombstonesOf(call, tables, scope ?? ids)).filter((one) => mayLift(call, one)),
          )
      await eraseAndRecord(call, tables, memories, { block, scope, spared })
      if (scope) await eraseTraces(call, tables, scope)
      call.record({ unblocked: unblocked.length || undefined })
      return result
    })
    return { ...result, ...(await finishErasure(call)) }
  },
})

/** Hosts choose thread names freely, so two users may have threads with the same name. */
async function ofThread(tables: Tables, scope: LocalScope, thread: string): Promise<FiledId[]> {
  const filed = await withinScope(tables, scope, { thread })
  const shelves = await tables.shelves.byIds(
    unique(filed.map(({ shelf, writtenFrom }) => writtenFrom ?? shelf)),
  )
  if (unique(shelves.map((shelf) => shelf.scope.user)).length <= 1) return filed
  throw new AsknownError(
    'INVALID_INPUT',
    'thread: several users have a thread of this name. Say whose it is, with scope: { user }.',
  )
}
