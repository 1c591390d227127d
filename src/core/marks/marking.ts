import { groupBy, keyBy, unique } from '../../model/collections.ts'
import {
  endsMemory,
  isArchival,
  isDistrust,
  isRetraction,
  isTrial,
  isVoiding,
  type Mark,
  type NewMark,
} from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { isWithin } from '../../model/scope.ts'
import { EARLIEST, type Instant } from '../../model/time.ts'
import type { PlacedMark } from '../../storage/memory/marks.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'

/** Adds marks to stored memories, and lifts the older marks that they make moot. */
export async function addMarks(tables: Tables, marks: readonly NewMark[]): Promise<void> {
  const successors = marks.flatMap(({ type, other }) => (type === 'replace' && other) || [])
  const ids = unique([...marks.map(({ memory }) => memory), ...successors])
  const memories = keyBy(await tables.memories.outlines('id', ids), ({ id }) => id)
  const placed = placeMarks(marks, (id) => memories.get(id), tables.state)
  tables.marks.insert(placed)
  await dropWhatIsMoot(tables, placed)
}

/** Numbers the marks, and computes from when each hides its memory. A mark on a missing memory is dropped. */
export function placeMarks(
  marks: readonly NewMark[],
  memoryOf: (id: string) => (Outline & ShelfSlot) | undefined,
  counters: Pick<TenantState, 'lastMark'>,
): PlacedMark[] {
  return marks.flatMap((given) => {
    const memory = memoryOf(given.memory)
    if (!memory) return []
    const mark = withReach(given, memory, memoryOf(given.other ?? ''))
    const { shelf, slot } = memory
    const seq = ++counters.lastMark
    return {
      mark: { ...mark, seq, lifted: undefined },
      shelf,
      slot,
      hidesFrom: hidesFrom(mark, memory),
    }
  })
}

/** Makes a replacement partial if the successor is narrower: a memory ends only for readers who see its successor. */
function withReach(mark: NewMark, memory: Outline, successor: Outline | undefined): NewMark {
  if (mark.type !== 'replace' || mark.question || !successor) return mark
  return { ...mark, partial: isWithin(memory.scope, successor.scope) ? undefined : true }
}

/**
 * The valid time from which a mark keeps its memory out of the ranking, if any. A replaced turn is still recalled, as
 * history. Two kinds of pending memory are ranked though never delivered: a challenge, so that its words find the
 * memory that it contests, and a memory whose other claims count.
 */
export function hidesFrom(mark: NewMark, { kind, claimCount }: Outline): Instant | undefined {
  if (mark.type === 'hold') {
    const reason = mark.question?.reason
    const holdsAllClaims =
      ['external', 'inferred', 'proposed'].includes(reason ?? '') || isDistrust(reason)
    return reason === 'challenge' || (!holdsAllClaims && claimCount > 1) ? undefined : EARLIEST
  }
  if (isRetraction(mark) || isArchival(mark) || isTrial(mark) || mark.type === 'duplicate')
    return EARLIEST
  if (mark.partial) return undefined
  return mark.type === 'replace' && !mark.question && kind !== 'turn' ? mark.from : undefined
}

/** Lifts the marks that these new ones make moot. */
export async function dropWhatIsMoot(
  { marks }: Tables,
  placed: readonly PlacedMark[],
): Promise<void> {
  const changes = placed.map(({ mark }) => mark).filter(endsMemory)
  if (changes.length === 0) return
  const unlifted = async (end: 'memory' | 'other', ids: Iterable<string>): Promise<Mark[]> =>
    (await marks.find(end, [...ids])).filter(({ lifted }) => !lifted)
  const byTarget = keyBy(changes, ({ memory }) => memory)
  const moot = new Map<Mark, Mark>()
  const challengers = new Map<string, Mark>()

  // A retraction closes every question about its memory. A challenge also ends with its target: if it were accepted
  // later, it would be current beside the target's successor.
  for (const mark of await unlifted('memory', byTarget.keys())) {
    const change = byTarget.get(mark.memory) as Mark
    const isChallenge = mark.question?.reason === 'challenge'
    if (!mark.question || !(isRetraction(change) || (isChallenge && mark.type === 'replace')))
      continue
    moot.set(mark, change)
    if (isChallenge && mark.other && mark.other !== change.other)
      challengers.set(mark.other, change)
  }

  // Retracting a memory drops its proposals. Voiding it also undoes its replacements.
  const retracted = changes.filter(isRetraction).map(({ memory }) => memory)
  for (const mark of await unlifted('other', retracted)) {
    const change = byTarget.get(mark.other ?? '') as Mark
    if (mark.question || (mark.type === 'replace' && isVoiding(change))) moot.set(mark, change)
  }

  const holds = (await unlifted('memory', challengers.keys())).filter(({ type }) => type === 'hold')
  const proposals = await unlifted(
    'other',
    holds.map(({ memory }) => memory),
  )
  for (const mark of [...holds, ...proposals.filter(({ question }) => question)])
    moot.set(mark, challengers.get(mark.other ?? mark.memory) as Mark)

  for (const [{ at, seq }, dropped] of groupBy(moot.keys(), (mark) => moot.get(mark) as Mark))
    await marks.lift(dropped, { at, outcome: 'dropped', mootBy: seq })
}
