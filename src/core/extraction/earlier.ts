import { groupBy } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import { fateOf } from '../../model/marks/marks.ts'
import { type Memory, sourceOf } from '../../model/memory/memory.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'

/** A quote from an earlier extraction of a turn. */
export interface Earlier {
  memory: Memory
  claims: Claim[]
  /** Whether someone has corrected, retracted, rejected or accepted the quote. No extractor overrules that. */
  isJudged: boolean
  isWaiting: boolean
}

export async function earlierQuotes(
  tables: Tables,
  turn: string,
  now: Instant,
): Promise<Earlier[]> {
  const citing = (await tables.citations.find('cited', [turn])).map((one) => one.citing)
  const quotes = (await tables.memories.byIds(citing)).filter(
    ({ memory }) => sourceOf(memory)?.id === turn,
  )
  const ids = quotes.map(({ memory }) => memory.id)
  const claims = groupBy(await tables.claims.find('memory', ids), ({ memory }) => memory)
  const marks = groupBy(await tables.marks.find('memory', ids), ({ memory }) => memory)
  return quotes.flatMap(({ memory }) => {
    const own = marks.get(memory.id) ?? []
    const { retraction, replacement, hold } = fateOf(own, now)
    if (retraction?.type === 'reprocess') return []
    const isAccepted = !hold && own.some(({ type }) => type === 'hold')
    const isJudged = isAccepted || (retraction ?? replacement) !== undefined
    return { memory, claims: claims.get(memory.id) ?? [], isJudged, isWaiting: hold !== undefined }
  })
}
