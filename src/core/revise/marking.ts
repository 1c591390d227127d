import { keyBy, unique } from '../../model/collections.ts'
import type { Outline } from '../../model/memory.ts'
import { isRetraction, isVoiding, type NewMark } from '../../model/standing/marks.ts'
import { EARLIEST, type Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'

/** Records marks on memories that exist, and lifts those that a retraction leaves without ground. */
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
  for (const retraction of marks.filter(isRetraction)) await dropWhatRestsOn(tables, retraction)
}

/**
 * A replaced turn is still recalled, as history. A challenge is not, but stays in the ranking, so
 * that its words find the memory that it contests.
 */
function hidesFrom(mark: NewMark, { kind }: Outline): Instant | undefined {
  if (mark.type === 'hold') return mark.question?.reason === 'challenge' ? undefined : EARLIEST
  if (isRetraction(mark)) return EARLIEST
  return mark.type === 'replace' && !mark.question && kind !== 'turn' ? mark.from : undefined
}

/** No question about a retracted memory stays open, and one that was never true replaced nothing. */
async function dropWhatRestsOn({ marks }: Tables, retraction: NewMark): Promise<void> {
  const on = await marks.find('memory', [retraction.memory])
  const by = await marks.find('other', [retraction.memory])
  const baseless = [
    ...on.filter(({ question }) => question),
    ...by.filter(({ type, question }) => question || (type === 'replace' && isVoiding(retraction))),
  ]
  await marks.lift(
    baseless.filter(({ lifted }) => !lifted),
    { at: retraction.at, outcome: 'dropped' },
  )
}
