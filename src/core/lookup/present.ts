import type { Memory, Outline } from '../../model/memory/memory.ts'
import { type Item, toItem } from '../../model/standing/item.ts'
import { isForReviewers, type Reason, type Status } from '../../model/standing/standing.ts'
import type { Moment } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach, tombstonesInReach } from './lookup.ts'
import { assess } from './standing-inputs.ts'

/** Returns a function that strips a reason's memory id and actor, if the caller may not see that memory. */
export async function discretion(
  call: Call,
  tables: Tables,
  reasons: readonly (Reason | undefined)[],
): Promise<<Given extends Reason>(reason: Given) => Given> {
  const named = reasons.flatMap((reason) => reason?.memory ?? [])
  const seen = await outlinesInReach(tables, call.clearance, named)
  const gone = reasons.flatMap(
    (reason) => (reason?.cause === 'dependency_erased' && reason.memory) || [],
  )
  const erased = new Set((await tombstonesInReach(call, tables, gone)).map(({ id }) => id))
  return (reason) => {
    const id = reason.memory
    if (id === undefined || seen.has(id) || erased.has(id)) return reason
    const { memory: _memory, actor: _actor, ...rest } = reason
    return rest as typeof reason
  }
}

/** The statuses, with references to memories that the caller may not see removed. */
export async function disclose(
  call: Call,
  tables: Tables,
  statuses: readonly Status[],
): Promise<Status[]> {
  const reasons = statuses.map(({ reason }) => reason)
  const discreet = await discretion(call, tables, reasons)
  return statuses.map(({ standing, reason }) => ({
    standing,
    ...(reason && { reason: discreet(reason) }),
  }))
}

export async function statusesOf(
  call: Call,
  tables: Tables,
  memories: readonly Outline[],
  moment: Moment,
): Promise<Status[]> {
  const assessment = await assess(call, tables, memories, moment)
  return disclose(
    call,
    tables,
    memories.map((memory) => assessment.statusOf(memory)),
  )
}

/** Converts memories to the items that the caller gets, each with its standing at `moment`. */
export async function present(
  call: Call,
  tables: Tables,
  stored: readonly { memory: Memory }[],
  moment: Moment,
): Promise<Item[]> {
  const memories = stored.map(({ memory }) => memory)
  const statuses = await statusesOf(call, tables, memories, moment)
  return memories.map((memory, at) => itemFor(call, memory, statuses[at] as Status, moment))
}

/** Whether to hide a memory's content: it is suspect or would leak its source, and the caller may not review it. */
export function isWithheld({ caller, access }: Call, memory: Outline, status: Status): boolean {
  if (!isForReviewers(status)) return false
  return (
    !caller.permissions.includes('review') || access.objectionTo('review', memory) !== undefined
  )
}

/** A withheld memory is returned without any of the fields that can carry its writer's text. */
export function itemFor(call: Call, memory: Memory, status: Status, moment: Moment): Item {
  const item = toItem(memory, call.caller, status, moment)
  if (!isWithheld(call, memory, status)) return item
  const { speaker, thread, ref, ...rest } = item
  return { ...rest, text: '', tags: [], metadata: {}, anchors: [] }
}
