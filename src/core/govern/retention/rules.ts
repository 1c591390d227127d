import * as z from 'zod'
import { RETENTION_ACTIONS, RETENTION_CLOCKS, retentionTerms } from '../../../model/rules/rule.ts'
import { identifier } from '../../../model/validation.ts'
import { operation } from '../../gate/operation.ts'
import { commonFields, enact, removal } from '../rules/enactment.ts'
import { listing, stated, statedRule } from '../rules/listing.ts'

export const retentionRule = statedRule.omit({ expiresAt: true }).extend({
  days: z.number(),
  action: z.enum(RETENTION_ACTIONS),
  from: z.enum(RETENTION_CLOCKS),
  framework: z.string().optional(),
  keepFacts: z.boolean().optional(),
})
export type RetentionRule = z.output<typeof retentionRule>

export const addRetentionRule = operation({
  name: 'retention.add',
  summary: 'Make a retention rule',
  args: ['name', '...'],
  permission: 'govern',
  input: retentionTerms.extend({ name: identifier }),
  output: retentionRule,
  async run(terms, call) {
    const rule = await enact(call, () => ({
      ...terms,
      ...commonFields(call, terms),
      type: 'retention',
    }))
    return stated(retentionRule, rule)
  },
})

export const listRetentionRules = listing('retention.list', 'retention', retentionRule)
export const removeRetentionRule = removal('retention.remove', 'retention', retentionRule)
