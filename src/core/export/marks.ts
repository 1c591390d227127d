import { groupBy, idsOf, keyBy } from '../../model/collections.ts'
import type { MarkRecord } from '../../model/export/record.ts'
import { type Mark, outlivesOther } from '../../model/marks/marks.ts'
import type { Instant } from '../../model/time.ts'
import type { PlacedMark } from '../../storage/memory/marks.ts'
import type { Look } from '../../storage/memory/sightings.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { hidesFrom } from '../marks/marking.ts'

/** An export's marks on one memory, which is either stored or erased. */
export interface Marked {
  id: string
  marks: readonly MarkRecord[]
}

/** Adds the marks that the store lacks, and lifts those that are lifted in the export. Returns the changed memories. */
export async function mergeMarks(
  tables: Tables,
  marked: readonly Marked[],
  now: Instant,
): Promise<string[]> {
  const some = marked.filter(({ marks }) => marks.length > 0)
  const ids = idsOf(some)
  const places = keyBy(await tables.memories.outlines('id', ids), ({ id }) => id)
  const present = groupBy(await tables.marks.find('memory', ids), ({ memory }) => memory)
  const others = some.flatMap(({ marks }) => marks.flatMap(({ other }) => other ?? []))
  const erased = new Set((await tables.tombstones.byIds(others)).map(({ id }) => id))
  const placed: PlacedMark[] = []
  const looks: Look[] = []
  const changed = new Set<string>()

  for (const { id, marks } of some) {
    const memory = places.get(id)
    // A mark cannot be dated before its memory was recorded, or in the future.
    const known = (at: Instant): Instant => Math.min(Math.max(at, memory?.recordedAt ?? at), now)
    const unmatched: Mark[] = [...(present.get(id) ?? [])]
    for (const { sightings, ...record } of marks) {
      const lifted = record.lifted && { ...record.lifted, at: known(record.lifted.at) }
      const mark = { ...record, memory: id, at: known(record.at), lifted }
      const isOthersErased = erased.has(mark.other ?? '')
      if (isOthersErased && !outlivesOther(mark)) continue
      const at = unmatched.findIndex((one) => identityOf(one) === identityOf(mark))
      const [twin] = at < 0 ? [] : unmatched.splice(at, 1)
      if (twin && (twin.lifted || !lifted)) continue
      changed.add(id)
      if (twin && lifted) {
        await tables.marks.lift([twin], lifted)
        continue
      }
      const seq = ++tables.state.lastMark
      const actor = isOthersErased && mark.type !== 'depends_on' ? undefined : mark.actor
      const { shelf = 0, slot = 0 } = memory ?? {}
      placed.push({
        mark: { ...mark, seq, actor },
        shelf,
        slot,
        hidesFrom: memory && hidesFrom(mark, memory),
      })
      looks.push({ memory: id, mark: seq, sightings })
    }
  }
  tables.marks.insert(placed)
  tables.sightings.insert(looks)
  return [...changed]
}

function identityOf({ type, other, at, question }: Omit<Mark, 'seq'>): string {
  return [type, other, at, question?.reason].join()
}
