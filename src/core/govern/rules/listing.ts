import * as z from 'zod'
import { pageFields, pageOf, toPage } from '../../../model/page.ts'
import { kindInWords, type Rule } from '../../../model/rules/rule.ts'
import { selector } from '../../../model/rules/selector.ts'
import { scope } from '../../../model/scope.ts'
import { isoTime, toIso } from '../../../model/time.ts'
import { type Operation, operation } from '../../gate/operation.ts'
import { isKeptBy } from './book.ts'
import { countCovered } from './coverage.ts'

/** What every kind of rule shows. */
export const statedRule = z.object({
  id: z.string(),
  name: z.string(),
  scope,
  memories: selector,
  createdAt: isoTime,
  expiresAt: isoTime.optional(),
  /** As it is made, and in a `counted` list: how many memories it covers now. */
  covers: z.int().optional(),
  /** As it is made: the id of any rule whose place it took. */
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

/** A rule's text is no memory's, so auditors can list rules too. */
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
