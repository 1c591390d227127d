import * as z from 'zod'
import { filter } from '../../model/filter.ts'
import { type Caller, reachOf } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import { item, toItem } from '../../model/memory.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { isWholeTenant } from '../../model/scope.ts'
import { momentFields, momentOf } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { operation } from '../gate/operation.ts'

const input = z.strictObject({ ...pageFields, ...filter.shape, ...momentFields })
export type ListOptions = z.input<typeof input>

export const list = operation({
  name: 'list',
  permission: 'read',
  input,
  output: pageOf(item),
  request: (options: ListOptions = {}) => options,
  run: ({ limit, cursor, validAt, knownAt, ...filter }, call) =>
    call.readAt(knownAt, async (tables, now) => {
      const moment = momentOf({ validAt, knownAt }, now)
      const found = await tables.memories.page({
        shelves: await shelvesOf(call.caller, tables),
        filter,
        knownAt: moment.knownAt,
        before: cursor,
        limit: limit + 1,
      })
      const seqs = withinPageBytes(found.slice(0, limit))
      const stored = await tables.memories.bySeqs(seqs)
      const items = stored.map(({ memory }) => toItem(memory, call.caller.tenant, moment))
      call.record({ memories: items.map(({ id }) => id) })
      return toPage(items, found.length > seqs.length ? seqs.at(-1) : undefined)
    }),
})

/** Undefined for the owner of a whole tenant, who reaches every shelf. */
async function shelvesOf(caller: Caller, { shelves }: Tables): Promise<number[] | undefined> {
  if (caller.oversees && isWholeTenant(caller.scope)) return undefined
  return (await shelves.inReach(reachOf(caller))).map(({ id }) => id)
}

function withinPageBytes(memories: readonly { seq: number; bytes: number }[]): number[] {
  const seqs: number[] = []
  let total = 0
  for (const { seq, bytes } of memories) {
    total += bytes
    if (total > LIMITS.pageBytes) break
    seqs.push(seq)
  }
  return seqs
}
