import { keyBy, unique } from '../../model/collections.ts'
import type { CitationStep } from '../../model/copies/inferred-links.ts'
import type { Citation } from '../../storage/memory/citations.ts'
import type { FiledId } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'

/** The memories, plus everything that cites them, directly or indirectly, in any scope. */
export async function withDerived(
  tables: Tables,
  memories: readonly FiledId[],
): Promise<FiledId[]> {
  return (await followCitations(tables, memories)).memories
}

/** Like `withDerived`, but also returns the citations that were followed. */
export async function followCitations(
  tables: Tables,
  memories: readonly FiledId[],
): Promise<{ memories: FiledId[]; steps: CitationStep[] }> {
  const found = keyBy(memories, ({ id }) => id)
  let steps: CitationStep[] = []
  for (let newest = [...found.keys()]; newest.length > 0; ) {
    const citations = await tables.citations.find('cited', newest)
    steps = steps.concat(citations.map(stepAlong))
    newest = unique(citations.map(({ citing }) => citing)).filter((id) => !found.has(id))
    for (const derived of await tables.memories.filings('id', newest))
      found.set(derived.id, derived)
  }
  return { memories: [...found.values()], steps }
}

export function stepAlong({ cited, citing, inferred }: Citation): CitationStep {
  return { from: cited, to: citing, inferred }
}
