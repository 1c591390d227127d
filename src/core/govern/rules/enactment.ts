import * as z from 'zod'
import { AsknownError } from '../../../model/errors.ts'
import { narrow } from '../../../model/identity.ts'
import { pageFields, pageOf, toPage } from '../../../model/page.ts'
import type { Rule, RuleOf } from '../../../model/rules/rule.ts'
import { bearsOn, selector } from '../../../model/rules/selector.ts'
import { type LocalScope, type Scope, scope } from '../../../model/scope.ts'
import { type Instant, toIso } from '../../../model/time.ts'
import { identifier } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'
import { type Operation, operation } from '../../gate/operation.ts'
import { amend, isKeptBy, ruleNamed } from './book.ts'

/** What every kind of rule shows. */
export const statedRule = z.object({
  id: z.string(),
  name: z.string(),
  scope,
  memories: selector,
  createdAt: z.string(),
  expiresAt: z.string().optional(),
  /** As it is made: how many memories it covers now, and the id of any rule whose place it took. */
  covers: z.number().optional(),
  replaced: z.string().optional(),
})

/** A rule as callers get it. */
export function stated<Output extends z.ZodType>(output: Output, rule: Rule): z.output<Output> {
  const { createdAt, expiresAt } = rule
  const times = { createdAt: toIso(createdAt), expiresAt: expiresAt && toIso(expiresAt) }
  return output.parse(JSON.parse(JSON.stringify({ ...rule, ...times })))
}

/** The fields that a new rule takes from its call. */
export function commonFields(
  { id, caller }: Call,
  given: { scope?: Scope; expiresAt?: Instant },
  now: Instant,
): { id: string; keeper: LocalScope; scope: LocalScope; createdAt: Instant } {
  if ((given.expiresAt ?? Infinity) <= now) {
    throw new AsknownError('INVALID_INPUT', 'expiresAt: it has passed. Give a time in the future.')
  }
  return { id, keeper: caller.scope, scope: narrow(caller, given.scope ?? {}), createdAt: now }
}

/** The ids of the memories that a rule covers, of those that are as old as given. */
export async function pickedBy(
  rule: Rule,
  { shelves, selections }: Tables,
  age: { time: Instant; orObserved: boolean },
): Promise<string[]> {
  const covered = (await shelves.within(rule.scope)).filter((shelf) => bearsOn(rule, shelf))
  return selections.olderThan(
    covered.map(({ id }) => id),
    rule.memories,
    age,
  )
}

/** Makes a rule, in place of any that has its name. */
export function enact(
  call: Call,
  make: (tables: Tables, now: Instant) => Rule | Promise<Rule>,
): Promise<Rule & { covers: number; replaced?: string }> {
  return call.commitToLedger(async (tables, now) => {
    const made = await make(tables, now)
    const before = ruleNamed(call, made.type, made.name)
    await amend(call, tables, { made, ended: before ? [before] : [] })
    const ids = await pickedBy(made, tables, { time: now, orObserved: false })
    const covered = made.type === 'hold' && made.ids ? new Set(made.ids) : undefined
    return {
      ...made,
      covers: ids.filter((id) => covered?.has(id) ?? true).length,
      replaced: before?.id,
    }
  })
}

function repeal<Type extends Rule['type']>(
  call: Call,
  type: Type,
  name: string,
): Promise<RuleOf<Type>> {
  return call.commitToLedger(async (tables) => {
    const rule = ruleNamed(call, type, name)
    if (!rule) {
      const cause = `No ${type === 'hold' ? 'legal hold' : `${type} rule`} of that name was made from this scope.`
      throw new AsknownError('NOT_FOUND', `${cause} List them, and give its name or its id.`)
    }
    await amend(call, tables, { ended: [rule] })
    return rule
  })
}

const byName = z.strictObject({ name: identifier })

export function removal<Output extends z.ZodType>(
  name: string,
  type: Rule['type'],
  output: Output,
): Operation<[name: string], typeof byName, Output> {
  return operation({
    name,
    permission: 'govern',
    input: byName,
    output,
    request: (name: string) => ({ name }),
    run: async (given, call) => stated(output, await repeal(call, type, given.name)),
  })
}

const page = z.strictObject(pageFields)
export type RuleListOptions = z.input<typeof page>

/** A rule's text is no memory's, so auditors can list rules too. */
export function listing<Output extends z.ZodType>(
  name: string,
  type: Rule['type'],
  output: Output,
): Operation<[options?: RuleListOptions], typeof page, ReturnType<typeof pageOf<Output>>> {
  return operation({
    name,
    permission: 'audit',
    input: page,
    output: pageOf(output),
    request: (options: RuleListOptions = {}) => options,
    run: ({ limit, cursor = Infinity }, call) =>
      call.read(async () => {
        const kept = call.access.rulebook.of(type).filter((rule) => isKeptBy(call, rule))
        const end = Math.min(cursor, kept.length)
        const start = Math.max(0, end - limit)
        const items = kept.slice(start, end).map((rule) => stated(output, rule))
        return toPage(items.reverse(), start || undefined)
      }),
  })
}
