import * as z from 'zod'
import { type PersonReceipt, RECEIPT_FORMAT } from '../../../model/audit/receipt.ts'
import { keyBy } from '../../../model/collections.ts'
import { unfinished } from '../../../model/errors.ts'
import { narrow } from '../../../model/identity.ts'
import { memoryId } from '../../../model/ids.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Restriction } from '../../../model/rules/rule.ts'
import type { LocalScope } from '../../../model/scope.ts'
import { identifier, listOf } from '../../../model/validation.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { withinScope } from '../erasure/scope.ts'
import { filedByIds, spreadOptionsFor } from '../erasure/selection.ts'
import type { SpreadOptions } from '../erasure/spread.ts'
import { isKeptBy } from '../rules/book.ts'

export const request = z.strictObject({
  /** The person, as the `user` of their scope. */
  user: identifier,
  /** Memories in other scopes that are also about the person: the results of `person.find` that you have confirmed. */
  ids: listOf(memoryId, LIMITS.batch).default([]),
})

export const change = request.extend({
  /** Only count the memories that would be affected. */
  dryRun: z.boolean().default(false),
})
export type PersonOptions = Omit<z.input<typeof change>, 'user'>

export function scopeOf({ caller }: Call, user: string): LocalScope {
  return narrow(caller, { user })
}

export function restrictionsOf(call: Call, user: string): Restriction[] {
  return call.access.rulebook
    .of('restriction')
    .filter((rule) => rule.name === user && isKeptBy(call, rule))
}

/** What is in the person's scope, what they wrote into wider ones, and what the owner confirmed. */
export async function memoriesOf(
  call: Call,
  tables: Tables,
  { user, ids }: z.output<typeof request>,
): Promise<FiledId[]> {
  const confirmedBefore = restrictionsOf(call, user).flatMap((restriction) => restriction.confirmed)
  const found = [
    ...(await tables.memories.filings('id', confirmedBefore)),
    ...(await withinScope(tables, scopeOf(call, user))),
    ...(await filedByIds(call, tables, ids)),
  ]
  return [...keyBy(found, ({ id }) => id).values()]
}

/** A memory that was moved to another user was never this person's, and stays. */
export function spreadOptionsOf(call: Call, confirmed: readonly string[]): SpreadOptions {
  return { ...spreadOptionsFor(call, confirmed), isOfScope: true, takesCopy: () => false }
}

export type ReceiptContent = Omit<
  PersonReceipt,
  'format' | 'tenant' | 'scope' | 'log' | 'key' | 'signature'
>

export async function receiptFor(call: Call, deed: ReceiptContent): Promise<PersonReceipt> {
  const { tenant } = call.caller
  const drained = call.recorder.drain(tenant)
  const { head } = await (deed.dryRun
    ? drained
    : drained.catch(unfinished('The change is made, but its receipt is not')))
  const scope = scopeOf(call, deed.user)
  return call.keys.signer.sign({
    format: RECEIPT_FORMAT,
    tenant,
    scope,
    ...deed,
    log: head,
  })
}
