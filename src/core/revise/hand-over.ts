import { groupBy } from '../../model/collections.ts'
import { ORIGINS } from '../../model/origin.ts'
import { type Mark, type NewMark, natureOf } from '../../model/standing/marks.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { addMarks } from './marking.ts'

interface Terms {
  at: Instant
  /** Whether a change to a memory goes with that memory's writer. */
  isUndone(mark: Mark): boolean
}

/**
 * Before memories go with their writer, puts in the place of each one a repeat of it that stays: the
 * first of the strongest origin. That takes over what has been done to the memory, and its other repeats.
 */
export async function handOver(
  tables: Tables,
  going: ReadonlySet<string>,
  { at, isUndone }: Terms,
): Promise<void> {
  const repeats = (await tables.marks.find('other', [...going])).filter(
    ({ type, memory, lifted }) => type === 'repeat' && !lifted && !going.has(memory),
  )
  if (repeats.length === 0) return
  const byOriginal = groupBy(repeats, ({ other = '' }) => other)
  const changes = (await tables.marks.find('memory', [...byOriginal.keys()])).filter(
    (mark) => natureOf(mark) === 'change' && !mark.lifted && !isUndone(mark),
  )
  const changesTo = groupBy(changes, ({ memory }) => memory)
  const strength = ({ origin }: Mark): number => ORIGINS.indexOf(origin)
  const made = [...byOriginal].flatMap(([original, own]): NewMark[] => {
    const [{ memory: heir }, ...others] = own.sort((a, b) => strength(a) - strength(b))
    return [
      ...(changesTo.get(original) ?? []).map((mark) => ({ ...mark, memory: heir, at })),
      ...others.map((mark) => ({ ...mark, other: heir, at })),
    ]
  })
  await tables.marks.lift(repeats, { at, outcome: 'dropped' })
  await addMarks(tables, made)
}
