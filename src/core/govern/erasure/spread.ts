import { keyBy, unique } from '../../../model/collections.ts'
import { type Outline, sourceOf } from '../../../model/memory.ts'
import type { Mark } from '../../../model/standing/marks.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'

/** How far an erasure follows a memory's words, which depends on why the memory goes. */
export interface Course {
  /** Only its period is over. A moved copy, and the turn of a quote, have periods of their own. */
  hasLapsed?: boolean
  /** Whether a moved copy that is now another user's goes too. Default: it does not. */
  takesCopy?(copy: Outline): boolean
  /** The memories that go for what they say, and not for who wrote them or where. */
  named?: readonly string[]
  /** Whether a repeat of one of those goes too. One that stays takes its place. */
  takesRepeat?(repeat: Outline): boolean
}

/** To erase `from` is to erase `to`. */
export interface Step {
  from: string
  to: string
}

export interface Spread {
  /** Those that were asked for come first. */
  memories: FiledId[]
  steps: Step[]
}

/**
 * The memories, and all that holds their words, at any depth and in any scope: what cites them, the
 * versions that they corrected, their moved copies, and the turn of a quote.
 */
export async function spreadOf(
  tables: Tables,
  asked: readonly FiledId[],
  course: Course = {},
): Promise<Spread> {
  const found = keyBy(asked, ({ id }) => id)
  const named = new Set(course.named)
  let steps: Step[] = []
  for (let edge = [...found.keys()]; edge.length > 0; ) {
    const next = await stepsFrom(tables, edge, course, named)
    steps = steps.concat(next)
    const reached = next
      .filter(({ from, to }) => named.has(from) && !named.has(to))
      .map(({ to }) => to)
    for (const id of reached) named.add(id)
    const unknown = unique(next.map(({ to }) => to)).filter((id) => !found.has(id))
    for (const memory of await tables.memories.filings('id', unknown)) found.set(memory.id, memory)
    edge = unique([...unknown, ...reached]).filter((id) => found.has(id))
  }
  return { memories: [...found.values()], steps }
}

async function stepsFrom(
  tables: Tables,
  ids: readonly string[],
  course: Course,
  named: ReadonlySet<string>,
): Promise<Step[]> {
  const { hasLapsed = false, takesCopy, takesRepeat } = course
  const inEffect = async (end: 'memory' | 'other'): Promise<Mark[]> =>
    (await tables.marks.find(end, ids)).filter(({ question, lifted }) => !question && !lifted)
  const before = await inEffect('other')
  const backwards = ({ memory, other = '' }: Mark): Step => ({ from: other, to: memory })
  const citations = await tables.citations.find('cited', ids)
  const steps = [
    ...citations.map(({ cited, citing }) => ({ from: cited, to: citing })),
    ...before.filter(({ type }) => type === 'correct').map(backwards),
  ]
  if (hasLapsed) return steps

  const turns = (await tables.memories.formsOf(ids)).flatMap((quote) => {
    const turn = sourceOf(quote)
    return turn ? { from: quote.id, to: turn.id } : []
  })
  const moves = (await inEffect('memory'))
    .filter(({ type }) => type === 'move')
    .map(({ memory, other = '' }) => ({ from: memory, to: other }))
  const repeats = before
    .filter(({ type, other = '' }) => type === 'repeat' && named.has(other))
    .map(backwards)
  const ends = unique([...moves, ...repeats].flatMap(({ from, to }) => [from, to]))
  const outlines = keyBy(await tables.memories.outlines('id', ends), ({ id }) => id)
  const goes = ({ from, to }: Step): boolean => {
    const copy = outlines.get(to)
    if (!copy) return false
    const isOthers =
      copy.scope.user !== undefined && copy.scope.user !== outlines.get(from)?.scope.user
    return !isOthers || (takesCopy?.(copy) ?? false)
  }
  const isTaken = ({ to }: Step): boolean => takesRepeat?.(outlines.get(to) as Outline) ?? false
  return [...steps, ...turns, ...moves.filter(goes), ...repeats.filter(isTaken)]
}

/** The memories, and whatever cites one of them, directly or not, in any scope. */
export async function withDerived(
  tables: Tables,
  memories: readonly FiledId[],
): Promise<FiledId[]> {
  const found = keyBy(memories, ({ id }) => id)
  for (let newest = [...found.keys()]; newest.length > 0; ) {
    const citations = await tables.citations.find('cited', newest)
    newest = unique(citations.map(({ citing }) => citing)).filter((id) => !found.has(id))
    for (const derived of await tables.memories.filings('id', newest))
      found.set(derived.id, derived)
  }
  return [...found.values()]
}
