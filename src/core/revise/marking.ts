import { keyBy, unique } from '../../model/collections.ts'
import type { Outline } from '../../model/memory.ts'
import {
  isRetraction,
  isVoiding,
  type Mark,
  type NewMark,
  natureOf,
} from '../../model/standing/marks.ts'
import { EARLIEST, type Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'

/** Records marks on memories that exist, and lifts those that a change makes moot. */
export async function addMarks(tables: Tables, marks: readonly NewMark[]): Promise<void> {
  const ids = unique(marks.map(({ memory }) => memory))
  const memories = keyBy(await tables.memories.outlines('id', ids), ({ id }) => id)
  const placed = marks.flatMap((mark) => {
    const memory = memories.get(mark.memory)
    if (!memory) return []
    const { shelf, slot } = memory
    const seq = ++tables.state.lastMark
    return { mark: { ...mark, seq }, shelf, slot, hidesFrom: hidesFrom(mark, memory) }
  })
  await tables.marks.insert(placed)
  for (const mark of marks) {
    if (natureOf(mark) === 'change') await dropWhatIsMoot(tables, mark)
  }
}

/**
 * A replaced turn is still recalled, as history. Two kinds of pending memory are not, but stay in
 * the ranking: a challenge, so that its words find what it contests, and one whose other claims count.
 */
function hidesFrom(mark: NewMark, { kind, claimCount }: Outline): Instant | undefined {
  if (mark.type === 'hold') {
    const reason = mark.question?.reason
    return reason === 'challenge' || (reason !== 'external' && claimCount > 1)
      ? undefined
      : EARLIEST
  }
  if (isRetraction(mark)) return EARLIEST
  return mark.type === 'replace' && !mark.question && kind !== 'turn' ? mark.from : undefined
}

async function dropWhatIsMoot({ marks }: Tables, change: NewMark): Promise<void> {
  const unlifted = async (end: 'memory' | 'other', ids: readonly string[]): Promise<Mark[]> =>
    (await marks.find(end, ids)).filter(({ lifted }) => !lifted)
  const retracts = isRetraction(change)

  // No question about a retracted memory stays open, and one that was never true replaced nothing.
  const asked = (await unlifted('memory', [change.memory])).filter(({ question }) => question)
  const made = (await unlifted('other', retracts ? [change.memory] : [])).filter(
    ({ type, question }) => question || (type === 'replace' && isVoiding(change)),
  )

  // A challenge ends with its target. If it were accepted later, it would stand beside the successor.
  const challenges = asked.filter(
    ({ type, question }) => question?.reason === 'challenge' && (retracts || type === 'replace'),
  )
  const challengers = challenges.flatMap(({ other }) => (other !== change.other && other) || [])
  const holds = (await unlifted('memory', challengers)).filter(({ type }) => type === 'hold')
  const held = holds.map(({ memory }) => memory)
  const proposals = (await unlifted('other', held)).filter(({ question }) => question)

  const moot = [...(retracts ? asked : challenges), ...made, ...holds, ...proposals]
  await marks.lift(moot, { at: change.at, outcome: 'dropped' })
}
