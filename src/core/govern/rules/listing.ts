import * as z from 'zod'
import { pageFields, pageOf, toPage } from '../../../model/page.ts'
import { kindInWords, type Rule } from '../../../model/rules/rule.ts'
import { selector } from '../../../model/rules/selector.ts'
import { scope } from '../../../model/scope.ts'
import { isoTime, toIso } from '../../../model/time.ts'
import { type Operation, operation } from '../../gate/operation.ts'
import { isKeptBy } from './book.ts'

/** What every kind of rule shows. */
export const statedRule = z.object({
  id: z.string(),
  name: z.string(),
  scope,
  memories: selector,
  createdAt: isoTime,
  expiresAt: isoTime.optional(),
  /** As it is made: how many memories it covers now, and the id of any rule whose place it took. */
  covers: z.int().optional(),
  replaced: z.string().optional(),
})

/** A rule as callers get it. */
export function stated<Output extends z.ZodType>(output: Output, rule: Rule): z.output<Output> {
  const { createdAt, expiresAt } = rule
  const times = { createdAt: toIso(createdAt), expiresAt: expiresAt && toIso(expiresAt) }
  return output.parse(JSON.parse(JSON.stringify({ ...rule, ...times })))
}

const page = z.strictObject(pageFields)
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
