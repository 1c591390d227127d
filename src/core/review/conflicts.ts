import { clashBetween, meets, probeFor } from '../../model/conflict/clash.ts'
import { toStatement } from '../../model/conflict/statement.ts'
import type { Kind, Memory, Outline } from '../../model/memory.ts'
import { type Clash, type NewMark, questionOf } from '../../model/standing/marks.ts'
import { type Status, stands } from '../../model/standing/standing.ts'
import { Analyser } from '../../model/text/analysis.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../read/lookup.ts'
import { assess } from '../read/standing-inputs.ts'
import { addMarks } from '../revise/marking.ts'
import type { Addition } from '../write/plan.ts'
import { lookalikes } from './lookalikes.ts'

/** A longer batch is an import, whose suggestions would bury those of everyday writes. */
const LONGEST_BATCH = 100
const LONGEST_TEXT = 600
const MOST_CONFLICTS = 3

/** These tell what was said or what happened, and a later one does not make that untrue. */
const RECORDS: readonly Kind[] = ['turn', 'event', 'document']

interface Suspect {
  newer: Memory
  older: string
  clash: Clash
}

/**
 * Puts to review each new memory that seems to contradict one that stands, and returns the older
 * ones by the newer's id. It changes no standing.
 */
export async function stageConflicts(
  call: Call,
  tables: Tables,
  additions: readonly Addition[],
  { statusOf, now }: { statusOf(memory: Outline): Status; now: Instant },
): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>()
  if (additions.length > LONGEST_BATCH) return found
  const standing = additions.filter(({ memory }) => stands(statusOf(memory).standing))
  const suspects = [...ties(standing, statusOf), ...(await contradictions(call, tables, standing))]
  const marks: NewMark[] = []
  for (const { newer, older, clash } of await stillInQuestion(call, tables, suspects)) {
    const earlier = found.get(newer.id) ?? []
    if (earlier.includes(older) || earlier.length === MOST_CONFLICTS) continue
    found.set(newer.id, [...earlier, older])
    const { id: other, actor, origin } = newer
    const question = questionOf(clash, call.present.clock)
    marks.push({ type: 'conflict', memory: older, other, actor, origin, at: now, question })
  }
  await addMarks(tables, marks)
  return found
}

function ties(additions: readonly Addition[], statusOf: (memory: Outline) => Status): Suspect[] {
  return additions.flatMap(({ memory }) => {
    const { cause, memory: older } = statusOf(memory).reason ?? {}
    return cause === 'tied' && older ? { newer: memory, older, clash: 'tie' } : []
  })
}

async function contradictions(
  { caller }: Call,
  tables: Tables,
  additions: readonly Addition[],
): Promise<Suspect[]> {
  const analyser = new Analyser()
  const suspects: Suspect[] = []
  for (const { memory: newer, write, marks } of additions.filter(({ memory }) => isNote(memory))) {
    const statement = toStatement(newer.text, analyser)
    const probe = probeFor(statement)
    const reach = { scope: newer.scope, within: false, private: caller.oversees }
    const settled = [...write.draft.cites, ...marks.map(({ memory }) => memory)]
    for (const older of await lookalikes(tables, newer, probe, reach)) {
      if (!isNote(older) || settled.includes(older.id) || older.speaker !== newer.speaker) continue
      if (!meets(older.text, probe, analyser)) continue
      const clash = clashBetween(toStatement(older.text, analyser), statement)
      if (clash) suspects.push({ newer, older: older.id, clash })
    }
  }
  return suspects
}

function isNote({ kind, form, text }: Memory): boolean {
  return !form && !RECORDS.includes(kind) && text.length <= LONGEST_TEXT
}

/** Those whose older memory is indeed older, still stands, and holds at some time when the newer does. */
async function stillInQuestion(
  call: Call,
  tables: Tables,
  suspects: readonly Suspect[],
): Promise<Suspect[]> {
  const byId = await outlinesInReach(
    tables,
    call.clearance,
    suspects.map(({ older }) => older),
  )
  const assessment = await assess(call, tables, [...byId.values()], call.present)
  return suspects.filter(({ newer, older: id }) => {
    const older = byId.get(id)
    return (
      older !== undefined &&
      older.seq < newer.seq &&
      older.validFrom < (newer.validUntil ?? Infinity) &&
      newer.validFrom < (older.validUntil ?? Infinity) &&
      stands(assessment.statusOf(older).standing)
    )
  })
}
