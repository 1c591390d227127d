import { keyBy, unique } from '../../model/collections.ts'
import type { Outline } from '../../model/memory.ts'
import {
  isDistrust,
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
  await dropWhatIsMoot(
    tables,
    marks.filter((mark) => natureOf(mark) === 'change' && mark.type !== 'archive'),
  )
}

/**
 * A replaced turn is still recalled, as history. Two kinds of pending memory are not, but stay in
 * the ranking: a challenge, so that its words find what it contests, and one whose other claims count.
 */
function hidesFrom(mark: NewMark, { kind, claimCount }: Outline): Instant | undefined {
  if (mark.type === 'hold') {
    const reason = mark.question?.reason
    const holdsAllClaims = reason === 'external' || isDistrust(reason)
    return reason === 'challenge' || (!holdsAllClaims && claimCount > 1) ? undefined : EARLIEST
  }
  if (isRetraction(mark) || mark.type === 'archive') return EARLIEST
  return mark.type === 'replace' && !mark.question && kind !== 'turn' ? mark.from : undefined
}

/** The changes are those of one commit, and so of one actor at one time. */
async function dropWhatIsMoot({ marks }: Tables, changes: readonly NewMark[]): Promise<void> {
  const [first] = changes
  if (!first) return
  const unlifted = async (end: 'memory' | 'other', ids: Iterable<string>): Promise<Mark[]> =>
    (await marks.find(end, unique(ids))).filter(({ lifted }) => !lifted)
  const targets = (some: readonly NewMark[]) => new Set(some.map(({ memory }) => memory))
  const retracted = targets(changes.filter(isRetraction))
  const voided = targets(changes.filter(isVoiding))
  const successors = new Set(changes.map(({ other }) => other))

  // No question about a retracted memory stays open, and one that was never true replaced nothing.
  const asked = (await unlifted('memory', targets(changes))).filter(({ question }) => question)
  const made = (await unlifted('other', retracted)).filter(
    ({ type, question, other = '' }) => question || (type === 'replace' && voided.has(other)),
  )

  // A challenge ends with its target. If it were accepted later, it would stand beside the successor.
  const challenges = asked.filter(
    ({ type, question, memory }) =>
      question?.reason === 'challenge' && (retracted.has(memory) || type === 'replace'),
  )
  const challengers = challenges.flatMap(({ other }) => (!successors.has(other) && other) || [])
  const holds = (await unlifted('memory', challengers)).filter(({ type }) => type === 'hold')
  const proposals = (await unlifted('other', targets(holds))).filter(({ question }) => question)

  const ended = asked.filter(({ memory }) => retracted.has(memory))
  const moot = [...ended, ...challenges, ...made, ...holds, ...proposals]
  await marks.lift(moot, { at: first.at, outcome: 'dropped', actor: first.actor })
}
