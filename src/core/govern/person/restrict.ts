import * as z from 'zod'
import { personReceipt } from '../../../model/audit/receipt.ts'
import { idsOf, unique } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Restriction } from '../../../model/rules/rule.ts'
import { isWithin } from '../../../model/scope.ts'
import { toIso } from '../../../model/time.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { rewindEmbedding } from '../../embedding/spaces.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { spreadOf } from '../erasure/spread.ts'
import { amend, ruleNamed } from '../rules/book.ts'
import { commonFields } from '../rules/enactment.ts'
import {
  change,
  memoriesOf,
  type ReceiptContent,
  receiptFor,
  request,
  restrictionsOf,
  spreadOptionsOf,
} from './request.ts'

export const restrictPerson = operation({
  name: 'person.restrict',
  summary: 'Keep the memories of a person from being used',
  args: ['user', '...'],
  permission: 'govern',
  input: change,
  output: personReceipt,
  names: ({ ids }) => ids,
  async run({ user, ids, dryRun }, call) {
    const work = async (tables: Tables): Promise<ReceiptContent> => {
      const asked = await memoriesOf(call, tables, { user, ids })
      const all = (await spreadOf(tables, asked, spreadOptionsOf(call, ids))).memories.map(
        ({ id }) => id,
      )
      if (dryRun) call.record({ dryRun })
      else await restrict(call, tables, { user, ids, all })
      const counts = { memories: all.length, derived: all.length - asked.length }
      const nothingErased = { kept: 0, keptBy: [], scrubbed: false, remains: [] }
      return {
        id: call.id,
        action: 'restrict',
        user,
        at: toIso(call.present.clock),
        ...counts,
        ...nothingErased,
        dryRun,
      }
    }
    return receiptFor(call, await (dryRun ? call.read(work) : call.commitToLedger(work)))
  },
})

/** A new restriction replaces the person's earlier one, and includes all of its memories. */
async function restrict(
  call: Call,
  tables: Tables,
  { user, ids, all }: { user: string; ids: string[]; all: string[] },
): Promise<void> {
  const before = ruleNamed(call, 'restriction', user)
  const common = commonFields(call, { scope: { user } })
  const elsewhere = (await tables.memories.outlines('id', all)).filter(
    ({ scope }) => !isWithin(scope, common.scope),
  )
  const made: Restriction = {
    ...common,
    type: 'restriction',
    name: user,
    memories: {},
    ids: idsOf(elsewhere),
    confirmed: unique([...(before?.confirmed ?? []), ...ids]),
    shelves: unique(elsewhere.map(({ shelf }) => shelf)),
  }
  await amend(call, tables, { made, ended: before ? [before] : [] })
  call.recordApart({ memories: all, how: 'restrict' })
}

export const unrestrictPerson = operation({
  name: 'person.unrestrict',
  summary: 'End a restriction',
  args: ['user'],
  permission: 'govern',
  input: request.pick({ user: true }),
  output: z.object({ user: z.string() }),
  run: ({ user }, call) =>
    call.commitToLedger(async (tables) => {
      const ended = restrictionsOf(call, user)
      if (ended.length === 0) {
        const cause = 'user: no restriction for this user was made within this scope.'
        throw new AsknownError('NOT_FOUND', `${cause} Check the name, or ask from a wider scope.`)
      }
      await amend(call, tables, { ended })
      // While they were restricted, these memories were not sent to a remote embedder.
      await rewindEmbedding(tables)
      return { user }
    }),
})
