import { groupBy } from '../../../model/collections.ts'
import { endsMemory } from '../../../model/marks/marks.ts'
import type { Instant } from '../../../model/time.ts'
import type { Tables } from '../../../storage/memory/tables.ts'

/**
 * Before a scope's memories are erased, reinstates (as stale) the memories outside it that they had replaced.
 * Otherwise readers outside the scope would be left with neither version.
 */
export async function reinstateReplaced(
  { marks }: Tables,
  ids: readonly string[],
  at: Instant,
): Promise<void> {
  const going = new Set<string | undefined>(ids)
  const endings = (await marks.find('memory', ids)).filter(endsMemory)
  // If the replacement was itself retracted, or has a successor that stays, the old memory stays replaced.
  const over = new Set(endings.flatMap(({ memory, other }) => (going.has(other) ? [] : memory)))
  const bySuccessor = groupBy(endings, ({ other }) => other)
  for (const id of over) for (const { memory } of bySuccessor.get(id) ?? []) over.add(memory)

  const last = ids.filter((id) => !over.has(id))
  const replacements = (await marks.find('other', last)).filter(
    (mark) => mark.type === 'replace' && endsMemory(mark) && !going.has(mark.memory),
  )
  await marks.lift(replacements, { at, outcome: 'erased' })
}
