import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { beliefsOf, beliefs as beliefsSchema } from '../../model/facts/beliefs.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import { context } from '../../model/facts/condition.ts'
import type { KeyRecord } from '../../model/facts/entries.ts'
import { type Fact, fact as factSchema } from '../../model/facts/fact.ts'
import { factPeriod, historyOf } from '../../model/facts/history.ts'
import { type Question, resolve } from '../../model/facts/resolve.ts'
import { expectOverseer } from '../../model/identity.ts'
import { label } from '../../model/json.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { EARLIEST, momentFields } from '../../model/time.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { clearanceOf } from '../lookup/lookup.ts'
import { readableRecords } from '../lookup/records.ts'

const factInput = z.strictObject({
  key: label,
  /** Default: `user:ID`, else `project:ID`, else `tenant`, by the handle's scope. */
  subject: label.optional(),
  ...momentFields,
  /** Decides conditional claims. */
  context: context.default({}),
  /** Owners: also count private memories. */
  includePrivate: z.boolean().default(false),
})
export type FactOptions = Omit<z.input<typeof factInput>, 'key'>

export const fact = operation({
  name: 'fact',
  summary: 'Resolve a fact from the claims on its key',
  args: ['key', '...'],
  permission: 'read',
  input: factInput,
  output: factSchema,
  async run(input, call) {
    const answer = resolve(...(await ask(input, call, { atOneMoment: true })))
    call.record({ memories: memoriesBehind([answer]) })
    return answer
  },
})

const historyInput = factInput.extend({
  /** The time axis: `valid` for how the world changed (the default), or `known` for how the store's knowledge did. */
  along: z.enum(['valid', 'known']).default('valid'),
  ...pageFields,
})
export type HistoryOptions = Omit<z.input<typeof historyInput>, 'key'>

export const history = operation({
  name: 'history',
  summary: 'List the periods of a fact',
  args: ['key', '...'],
  permission: 'read',
  input: historyInput,
  output: pageOf(factPeriod),
  async run({ along, limit, cursor = Infinity, ...input }, call) {
    // A cursor is unsigned, so it is an offset from `EARLIEST`.
    const stretch = { along: `${along}At`, limit, before: cursor + EARLIEST } as const
    const { periods, rest } = historyOf(...(await ask(input, call)), stretch)
    call.record({ memories: memoriesBehind(periods) })
    return toPage(periods, rest === undefined ? undefined : rest - EARLIEST)
  },
})

const beliefsInput = factInput.omit({ validAt: true })
export type BeliefsOptions = Omit<z.input<typeof beliefsInput>, 'key'>

export const beliefs = operation({
  name: 'beliefs',
  summary: 'Read a fact by valid time and known time',
  args: ['key', '...'],
  permission: 'read',
  input: beliefsInput,
  output: beliefsSchema,
  async run(input, call) {
    const found = beliefsOf(...(await ask(input, call)))
    call.record({ memories: memoriesBehind(found.items.flatMap(({ periods }) => periods)) })
    return found
  },
})

function ask(
  input: z.output<typeof factInput>,
  call: Call,
  { atOneMoment = false } = {},
): Promise<[KeyRecord, Question]> {
  const { scope } = call.caller
  const { key, subject = defaultSubject(scope), context, includePrivate } = input
  if (includePrivate) expectOverseer(call.caller, 'includePrivate')
  return call.readAt(input, async (tables, moment) => {
    const clearance = clearanceOf(call, input)
    const [record] = await readableRecords(
      call,
      tables,
      [{ subject, key, scope }],
      clearance,
      atOneMoment ? moment : undefined,
    )
    return [record as KeyRecord, { ...moment, context, includePrivate }]
  })
}

export function memoriesBehind(facts: readonly Fact[]): string[] {
  return unique(facts.flatMap(({ evidence, dissent }) => [...evidence, ...dissent]))
}
