import { groupBy, idsOf, unique } from '../../model/collections.ts'
import { inheritedBy, type Mark } from '../../model/marks/marks.ts'
import { sourceOf } from '../../model/memory/memory.ts'
import type { Formed } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'

/**
 * Groups marks by memory, adding the marks that quotes inherit from their turns. Inherited marks are read and never
 * copied, so that whatever restores a turn also restores its quotes.
 */
export async function withInherited(
  { marks }: Tables,
  own: readonly Mark[],
  memories: readonly Formed[],
): Promise<Map<string, Mark[]>> {
  const turns = unique(memories.flatMap((memory) => sourceOf(memory)?.id ?? []))
  const byTurn = groupBy(await marks.find('memory', turns), ({ memory }) => memory)
  const byMemory = groupBy(own, ({ memory }) => memory)
  const inherited = memories.flatMap((memory) =>
    inheritedBy(memory.id, {
      own: byMemory.get(memory.id) ?? [],
      ofTurn: byTurn.get(sourceOf(memory)?.id ?? '') ?? [],
    }),
  )
  return groupBy([...own, ...inherited], ({ memory }) => memory)
}

/** Only the marks that the quotes among these memories inherit from their turns. */
export async function inheritedMarks(tables: Tables, memories: readonly Formed[]): Promise<Mark[]> {
  const quotes = memories.filter(sourceOf)
  const own = await tables.marks.find('memory', idsOf(quotes))
  const all = [...(await withInherited(tables, own, quotes)).values()].flat()
  return all.filter(({ inheritedFrom }) => inheritedFrom !== undefined)
}
