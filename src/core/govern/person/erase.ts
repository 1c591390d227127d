import * as z from 'zod'
import { personReceipt } from '../../../model/audit/receipt.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { LocalScope } from '../../../model/scope.ts'
import { toIso } from '../../../model/time.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { operation } from '../../gate/operation.ts'
import { finishErasure } from '../../scrub/scrub.ts'
import { revokeWithin } from '../../tokens/tokens.ts'
import { eraseAndRecord } from '../erasure/erase.ts'
import { sparing } from '../erasure/objections.ts'
import { eraseTraces } from '../erasure/scope.ts'
import {
  change,
  memoriesOf,
  type ReceiptContent,
  receiptFor,
  scopeOf,
  spreadOptionsOf,
} from './request.ts'

const input = change.extend({
  /** Refuse the erased text if it is saved again in its scope. Default: true. */
  block: z.boolean().default(true),
})
export type PersonEraseOptions = Omit<z.input<typeof input>, 'user'>

/** Unlike `forget`, a legal hold does not make this fail: it erases the rest, and the receipt says what was kept. */
export const erasePerson = operation({
  name: 'person.erase',
  summary: 'Erase the memories of a person, with a receipt',
  args: ['user', '...'],
  permission: 'erase',
  input,
  output: personReceipt,
  names: ({ ids }) => ids,
  async run({ user, ids, dryRun, block }, call) {
    const work = async (tables: Tables): Promise<ReceiptContent> => {
      const asked = await memoriesOf(call, tables, { user, ids })
      const { memories, inferredReach, ...counts } = await sparing(
        call,
        tables,
        asked,
        spreadOptionsOf(call, ids),
      )
      const scope = scopeOf(call, user)
      if (dryRun) call.record({ dryRun })
      else await eraseAndRecord(call, tables, memories, { block, scope })
      // While a hold keeps some of the person's memories, their names and tokens are kept too.
      if (!dryRun && counts.kept === 0) {
        await eraseTraces(call, tables, scope)
        await revokeWithin(call, tables, scope)
      }
      const done = {
        at: toIso(call.present.clock),
        memories: memories.length,
        scrubbed: false,
        remains: [],
      }
      return {
        id: call.id,
        action: 'erase',
        user,
        ...done,
        ...counts,
        ...(dryRun && (await inferredReach())),
        ...(dryRun && (await outside(tables, scope, memories))),
        dryRun,
      }
    }
    if (dryRun) return receiptFor(call, await call.read(work))
    const deed = await call.commitToLedger(work)
    return receiptFor(call, { ...deed, ...(await finishErasure(call)) })
  },
})

async function outside(
  { shelves }: Tables,
  scope: LocalScope,
  memories: readonly FiledId[],
): Promise<Pick<ReceiptContent, 'elsewhere'>> {
  const own = new Set(await shelves.idsWithin(scope))
  const ids = memories.filter(({ shelf }) => !own.has(shelf)).map(({ id }) => id)
  return ids.length > 0
    ? { elsewhere: { memories: ids.length, ids: ids.slice(0, LIMITS.relatives) } }
    : {}
}
