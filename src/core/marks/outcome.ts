import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import type { Outline } from '../../model/memory/memory.ts'
import {
  reason,
  STANDINGS,
  type Status,
  stands,
  statusInWords,
  waits,
} from '../../model/standing/standing.ts'
import { writerTrust } from '../../model/trust/writer.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { statusesOf } from '../lookup/present.ts'

export const changeResult = z.object({
  id: z.string(),
  standing: z.enum(STANDINGS),
  /** Why the memory is not `current`. */
  reason: reason.optional(),
  /** The trust of the memory's writer, if the call changed it and it is low or has just recovered. */
  writer: writerTrust.optional(),
  /** Set by a client's outbox, on a write that has yet to reach the server. */
  queued: z.literal(true).optional(),
})

/** A memory's standing after a change. */
export type ChangeResult = z.output<typeof changeResult>

export async function resultFor(
  call: Call,
  tables: Tables,
  memory: Outline,
): Promise<ChangeResult> {
  const [status] = await statusesOf(call, tables, [memory], call.present)
  return { id: memory.id, ...(status as Status) }
}

export async function expectStanding(call: Call, tables: Tables, memory: Outline): Promise<void> {
  const status = await resultFor(call, tables, memory)
  if (stands(status.standing)) return
  const remedy = waits(status.standing)
    ? 'Settle it in review first.'
    : status.reason?.cause === 'moved'
      ? 'Use its new id.'
      : 'If it is true, save it again.'
  throw new AsknownError('CONFLICT', `Memory ${memory.id} is ${statusInWords(status)}. ${remedy}`)
}
