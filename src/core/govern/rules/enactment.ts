import * as z from 'zod'
import { AsknownError } from '../../../model/errors.ts'
import { narrow } from '../../../model/identity.ts'
import { kindInWords, type Rule, type RuleOf } from '../../../model/rules/rule.ts'
import type { LocalScope, Scope } from '../../../model/scope.ts'
import type { Instant } from '../../../model/time.ts'
import { identifier } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { type Operation, operation } from '../../gate/operation.ts'
import { amend, ruleNamed } from './book.ts'
import { countCovered } from './coverage.ts'
import { stated } from './listing.ts'

/** The fields that a new rule takes from its call. */
export function commonFields(
  { id, caller, present: { clock } }: Call,
  given: { scope?: Scope; expiresAt?: Instant },
): { id: string; keeper: LocalScope; scope: LocalScope; createdAt: Instant } {
  expectFuture(given.expiresAt, clock)
  return { id, keeper: caller.scope, scope: narrow(caller, given.scope ?? {}), createdAt: clock }
}

export function expectFuture(expiresAt: Instant | undefined, now: Instant): void {
  if ((expiresAt ?? Infinity) > now) return
  throw new AsknownError('INVALID_INPUT', 'expiresAt: it has passed. Give a time in the future.')
}

/** Creates a rule, replacing any rule of the same type and name. */
export function enact(
  call: Call,
  make: (tables: Tables) => Rule | Promise<Rule>,
): Promise<Rule & { covers: number; replaced?: string }> {
  return call.commitToLedger(async (tables, now) => {
    const made = await make(tables)
    const before = ruleNamed(call, made.type, made.name)
    await amend(call, tables, { made, ended: before ? [before] : [] })
    return { ...made, covers: await countCovered(made, tables, now), replaced: before?.id }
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
      const cause = `No ${kindInWords(type)} of that name was made from this scope.`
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
): Operation<typeof byName, Output> {
  return operation({
    name,
    summary: `End one ${kindInWords(type)}`,
    args: ['name'],
    permission: 'govern',
    input: byName,
    output,
    run: async (given, call) => stated(output, await repeal(call, type, given.name)),
  })
}
