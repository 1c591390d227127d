import type * as z from 'zod'
import { narrow } from '../../../model/identity.ts'
import { accessTerms } from '../../../model/rules/rule.ts'
import { identifier } from '../../../model/validation.ts'
import { operation } from '../../gate/operation.ts'
import { commonFields, enact, removal } from './enactment.ts'
import { listing, stated, statedRule } from './listing.ts'

const { effect, actions, who, except, sharedWith } = accessTerms.shape
const accessRule = statedRule.extend({ effect, actions, who, except, sharedWith })
export type AccessRule = z.output<typeof accessRule>

export const addAccessRule = operation({
  name: 'policy.add',
  summary: 'Make an access rule',
  args: ['name', '...'],
  permission: 'govern',
  input: accessTerms.safeExtend({ name: identifier }),
  output: accessRule,
  async run({ sharedWith, ...terms }, call) {
    const rule = await enact(call, () => ({
      ...terms,
      ...commonFields(call, terms),
      type: 'access',
      // Sharing exposes text to other readers, so the caller must own both scopes.
      ...(sharedWith && { sharedWith: narrow(call.caller, sharedWith, 'sharedWith') }),
    }))
    return stated(accessRule, rule)
  },
})

export const listAccessRules = listing('policy.list', 'access', accessRule)
export const removeAccessRule = removal('policy.remove', 'access', accessRule)
