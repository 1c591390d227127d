import * as z from 'zod'
import { AsknownError } from '../../../model/errors.ts'
import { type StoredHold as Hold, holdTerms, inWords } from '../../../model/rules/rule.ts'
import { isWithin } from '../../../model/scope.ts'
import { identifier } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { operation } from '../../gate/operation.ts'
import { expectFound } from '../../lookup/lookup.ts'
import { ruleNamed } from './book.ts'
import { commonFields, enact, removal } from './enactment.ts'
import { listing, stated, statedRule } from './listing.ts'

const legalHold = statedRule.extend({
  ids: z.array(z.string()).optional(),
  reason: z.string().optional(),
})
export type LegalHold = z.output<typeof legalHold>

export const placeHold = operation({
  name: 'holds.place',
  summary: 'Place a legal hold',
  args: ['name', '...'],
  permission: 'govern',
  input: holdTerms.extend({ name: identifier }),
  output: legalHold,
  names: ({ ids = [] }) => ids,
  async run(terms, call) {
    const hold = await enact(call, async (tables) => {
      const made: Hold = { ...terms, ...commonFields(call, terms), type: 'hold' }
      // Unlike other rules, a hold is never replaced by name, since that would silently release its memories.
      if (ruleNamed(call, 'hold', made.name)) {
        const remedy = 'Choose another name, or release it first.'
        throw new AsknownError('CONFLICT', `name: there is ${inWords(made)} already. ${remedy}`)
      }
      await expectInScope(tables, made)
      return made
    })
    return stated(legalHold, hold)
  },
})

export const listHolds = listing('holds.list', 'hold', legalHold)
export const releaseHold = removal('holds.release', 'hold', legalHold)

async function expectInScope({ memories }: Tables, { ids = [], scope }: Hold): Promise<void> {
  const found = (await memories.outlines('id', ids)).filter((one) => isWithin(one.scope, scope))
  expectFound(ids, found)
}
