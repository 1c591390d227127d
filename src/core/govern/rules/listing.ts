import * as z from 'zod'
import { pageFields, pageOf, toPage } from '../../../model/page.ts'
import { kindInWords, type Rule } from '../../../model/rules/rule.ts'
import { selector } from '../../../model/rules/selector.ts'
import { scope } from '../../../model/scope.ts'
import { isoTime, toIso } from '../../../model/time.ts'
import { type Operation, operation } from '../../gate/operation.ts'
import { isKeptBy } from './book.ts'
import { countCovered } from './coverage.ts'

/** The output fields that all kinds of rule share. */
export const statedRule = z.object({
  id: z.string(),
  name: z.string(),
  scope,
  memories: selector,
  createdAt: isoTime,
  expiresAt: isoTime.optional(),
  /** How many memories the rule covers now. Set on creation, and in a `counted` list. */
  covers: z.int().optional(),
  /** Set on creation: the id of the rule that this one replaced, if any. */
  replaced: z.string().optional(),
})

/** A rule as callers get it. */
export function stated<Output extends z.ZodType>(
  output: Output,
  rule: Rule & { covers?: number | undefined },
): z.output<Output> {
  const { createdAt, expiresAt } = rule
  const times = { createdAt: toIso(createdAt), expiresAt: expiresAt && toIso(expiresAt) }
  return output.parse(JSON.parse(JSON.stringify({ ...rule, ...times })))
}

const page = z.strictObject({
  ...pageFields,
  /** Also say how many memories each covers. */
  counted: z.boolean().default(false),
})
export type RuleListOptions = z.input<typeof page>

/** Rules contain no memory text, so auditors may list them too. */
export function listing<Output extends z.ZodType>(
  name: string,
  type: Rule['type'],
  output: Output,
): Operation<typeof page, ReturnType<typeof pageOf<Output>>> {
  return operation({
    name,
    summary: `List the ${kindInWords(type)}s`,
    permission: 'audit',
    input: page,
    output: pageOf(output),
    run: ({ limit, cursor = Infinity, counted }, call) =>
      call.read(async (tables, now) => {
        const kept = call.access.rulebook.of(type).filter((rule) => isKeptBy(call, rule))
        const end = Math.min(cursor, kept.length)
        const start = Math.max(0, end - limit)
        const items: z.output<Output>[] = []
        for (const rule of kept.slice(start, end)) {
          const covers = counted ? await countCovered(rule, tables, now) : undefined
          items.push(stated(output, { ...rule, covers }))
        }
        return toPage(items.reverse(), start || undefined)
      }),
  })
}
