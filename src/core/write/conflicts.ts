import { keyBy, unique } from '../../model/collections.ts'
import type { NewMark } from '../../model/marks/marks.ts'
import { questionOf } from '../../model/marks/marks.ts'
import type { Memory, Outline } from '../../model/memory/memory.ts'
import type { Status } from '../../model/standing/standing.ts'
import { stands } from '../../model/standing/standing.ts'
import { together } from '../../model/together.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { admitted } from '../lookup/admitted.ts'
import { assess } from '../lookup/standing-inputs.ts'
import { placeMarks } from '../marks/marking.ts'
import type { SuspectedConflict } from './lookalikes.ts'
import type { Addition } from './plan.ts'

const MOST_CONFLICTS = 3

/**
 * Queues a review for each new memory that seems to contradict one in use. Returns the older memories' ids by the newer
 * memory's id. No standing changes.
 */
export async function stageConflicts(
  call: Call,
  tables: Tables,
  additions: readonly Addition[],
  {
    clashes,
    statusOf,
  }: { clashes: readonly SuspectedConflict[]; statusOf(memory: Outline): Status },
): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>()
  const suspects = [...ties(additions, statusOf), ...clashes].filter(({ newer }) =>
    stands(statusOf(newer).standing),
  )
  if (suspects.length === 0) return found
  const standing = await standingAmong(call, tables, suspects)
  const marks: NewMark[] = []
  for (const { newer, older, clash } of suspects) {
    const earlier = found.get(newer.id) ?? []
    if (earlier.includes(older) || earlier.length === MOST_CONFLICTS) continue
    if (!overlaps(standing.get(older), newer)) continue
    found.set(newer.id, [...earlier, older])
    const { id: other, actor, origin } = newer
    const question = questionOf(clash, call.present.clock)
    marks.push({ type: 'conflict', memory: older, other, actor, origin, at: call.now, question })
  }
  tables.marks.insert(placeMarks(marks, (id) => standing.get(id), tables.state))
  return found
}

function ties(
  additions: readonly Addition[],
  statusOf: (memory: Outline) => Status,
): SuspectedConflict[] {
  return additions.flatMap(({ memory }) => {
    const { cause, memory: older } = statusOf(memory).reason ?? {}
    return cause === 'tied' && older ? { newer: memory, older, clash: 'tie' } : []
  })
}

/** By id, the older memories that the caller may read and that are still in use. */
async function standingAmong(
  call: Call,
  tables: Tables,
  suspects: readonly SuspectedConflict[],
): Promise<Map<string, Outline & ShelfSlot>> {
  const ids = unique(suspects.map(({ older }) => older))
  const [olders, marks] = await together([
    tables.memories.outlines('id', ids),
    tables.marks.find('memory', ids),
  ])
  const readable = await admitted(tables, call.clearance, olders)
  const assessment = await assess(call, tables, readable, call.present, marks)
  const standing = readable.filter((older) => stands(assessment.statusOf(older).standing))
  return keyBy(standing, ({ id }) => id)
}

/** Whether `older` was stored first, and its valid time overlaps that of `newer`. */
function overlaps(older: Outline | undefined, newer: Memory): boolean {
  return (
    older !== undefined &&
    older.seq < newer.seq &&
    older.validFrom < (newer.validUntil ?? Infinity) &&
    newer.validFrom < (older.validUntil ?? Infinity)
  )
}
