import { keyBy, unique } from '../../../model/collections.ts'
import type { CitationStep } from '../../../model/copies/inferred-links.ts'
import type { Mark } from '../../../model/marks/marks.ts'
import { hasSameWriter, type Outline, sourceOf } from '../../../model/memory/memory.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { stepAlong } from '../../lookup/derived.ts'

/** How far an erasure cascades, which depends on why the memory is erased. */
export interface SpreadOptions {
  /** The memory's retention period is over. A moved copy, and a quote's turn, have their own periods, and are kept. */
  hasLapsed?: boolean
  /** Whether the quotes of a turn outlive it. */
  leavesQuotes?(turn: string): boolean
  /** The ids of quotes that stay although they cite a memory that goes. */
  spared?: readonly string[] | undefined
  /** A whole scope is being erased. A version that a memory corrected is erased only if it is in that scope too. */
  isOfScope?: boolean
  /** Whether to erase a moved copy that now belongs to another user. Default: no. */
  takesCopy?(copy: Outline): boolean
  /** The memories that are erased for their content, and not for their author or scope. */
  named?: readonly string[]
  /** Whether to erase another writer's duplicate of a `named` memory. A surviving duplicate replaces the original. */
  takesDuplicate?(duplicate: Outline): boolean
}

export interface Spread {
  /** Those that were asked for come first. */
  memories: FiledId[]
  steps: CitationStep[]
}

/**
 * The requested memories, plus every memory that contains their words, transitively and in any scope: memories that
 * cite them, versions that they corrected, their moved copies, and the turn of a quote.
 */
export async function spreadOf(
  tables: Tables,
  asked: readonly FiledId[],
  options: SpreadOptions = {},
): Promise<Spread> {
  const found = keyBy(asked, ({ id }) => id)
  const named = new Set(options.named)
  // Memories reached by a citation. Such an answer contains its question's words, but its own turn does not, and stays.
  const citers = new Set<string>()
  let steps: CitationStep[] = []
  for (let edge = [...found.keys()]; edge.length > 0; ) {
    const { citations, others } = await stepsFrom(tables, edge, options, { named, citers })
    const next = [...citations, ...others]
    for (const { to } of citations) if (!found.has(to)) citers.add(to)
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
  options: SpreadOptions,
  { named, citers }: Record<'named' | 'citers', ReadonlySet<string>>,
): Promise<Record<'citations' | 'others', CitationStep[]>> {
  const { hasLapsed = false, isOfScope = false, takesCopy, takesDuplicate } = options
  const inEffect = async (end: 'memory' | 'other'): Promise<Mark[]> =>
    (await tables.marks.find(end, ids)).filter(({ question, lifted }) => !question && !lifted)
  const before = await inEffect('other')
  const backwards = (type: Mark['type']): CitationStep[] =>
    before
      .filter((mark) => mark.type === type)
      .map(({ memory, other = '' }) => ({ from: other, to: memory }))
  const spared = new Set(options.spared)
  const all = (await tables.citations.find('cited', ids)).filter(
    ({ citing }) => !spared.has(citing),
  )
  const mayStay = all.filter(({ cited }) => options.leavesQuotes?.(cited))
  const quotes = new Set(
    (await tables.memories.formsOf(mayStay.map(({ citing }) => citing)))
      .filter(sourceOf)
      .map(({ id }) => id),
  )
  const citations = all.filter(
    ({ citing, cited }) => !(quotes.has(citing) && options.leavesQuotes?.(cited)),
  )
  const duplicates = backwards('duplicate')
  const moves = (hasLapsed ? [] : await inEffect('memory'))
    .filter(({ type }) => type === 'move')
    .map(({ memory, other = '' }) => ({ from: memory, to: other }))
  const turns = (hasLapsed ? [] : await tables.memories.formsOf(ids)).flatMap((quote) => {
    const turn = sourceOf(quote)
    return turn && !citers.has(quote.id) ? { from: quote.id, to: turn.id } : []
  })

  const ends = unique([...moves, ...duplicates].flatMap(({ from, to }) => [from, to]))
  const outlines = keyBy(await tables.memories.outlines('id', ends), ({ id }) => id)
  const takesMoved = ({ from, to }: CitationStep): boolean => {
    const copy = outlines.get(to)
    if (!copy) return false
    const isOthers =
      copy.scope.user !== undefined && copy.scope.user !== outlines.get(from)?.scope.user
    return !isOthers || (takesCopy?.(copy) ?? false)
  }
  const goesWithOriginal = ({ from, to }: CitationStep): boolean => {
    const [first, duplicate] = [outlines.get(from), outlines.get(to)]
    if (!first || !duplicate) return false
    return (
      hasSameWriter(first, duplicate) || (named.has(from) && (takesDuplicate?.(duplicate) ?? false))
    )
  }
  const others = [
    ...backwards('correct').filter(({ from }) => !isOfScope || named.has(from)),
    ...turns,
    ...moves.filter(takesMoved),
    ...duplicates.filter(goesWithOriginal),
  ]
  return { citations: citations.map(stepAlong), others }
}
