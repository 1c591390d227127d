import { chunks, groupBy, unique } from '../../../model/collections.ts'
import { BLOCK_SLOTS, eachPosting } from '../../../model/index/postings.ts'
import { mapPaced } from '../../../model/pace.ts'
import { Analyser } from '../../../model/text/analysis.ts'
import { indexedWordOf, mentionFinder } from '../../../model/text/mention.ts'
import { together } from '../../../model/together.ts'
import { theseShelves } from '../../../storage/memory/shelf-choice.ts'
import type { Shelf } from '../../../storage/memory/shelves.ts'
import type { Tables } from '../../../storage/memory/tables.ts'

const SHELVES_A_READ = 100
const MEMORIES_A_READ = 4000

/**
 * The numbers of the memories that may mention one of the names, newest first. May include memories from other
 * shelves. Undefined if the index cannot narrow the search, so that every memory must be read.
 */
export async function suspectsOf(
  tables: Tables,
  shelves: readonly Shelf[],
  names: readonly string[],
): Promise<number[] | undefined> {
  const words = names.flatMap((name) => indexedWordOf(name) ?? [])
  if (words.length < names.length || tables.state.hasOldIndex) return undefined
  const found = [
    await byScope(tables, shelves, names),
    await byIndex(tables, shelves, words),
    await byOtherFields(tables, words),
  ]
  return unique(found.flat()).sort((a, b) => b - a)
}

async function byScope(
  { mentions }: Tables,
  shelves: readonly Shelf[],
  names: readonly string[],
): Promise<number[]> {
  const namesIn = mentionFinder(names)
  const named = await mapPaced(shelves, ({ id, scope }) =>
    namesIn(Object.values(scope).join('\n')).length > 0 ? id : [],
  )
  return (await together(named.flat().map((id) => mentions.on(id)))).flat()
}

async function byIndex(
  { postings, mentions }: Tables,
  shelves: readonly Shelf[],
  words: readonly string[],
): Promise<number[]> {
  const analyser = new Analyser()
  const terms = words.flatMap((word) => analyser.terms(word)[0]?.text ?? [])
  const found: number[][] = []
  for (const some of chunks(shelves, SHELVES_A_READ)) {
    const lists = groupBy(await postings.find(theseShelves(some), terms), ({ shelf }) => shelf)
    const reads = [...lists].map(([shelf, own]) => {
      const slots: number[] = []
      for (const { block, list } of own)
        eachPosting(list, (offset) => slots.push(block * BLOCK_SLOTS + offset))
      return mentions.on(shelf, slots)
    })
    found.push(...(await together(reads)))
  }
  return found.flat()
}

async function byOtherFields(
  { mentions, state }: Tables,
  words: readonly string[],
): Promise<number[]> {
  const found: number[][] = []
  for (let from = 1; from <= state.lastMemory; from += MEMORIES_A_READ)
    found.push(await mentions.besideText(words, { from, until: from + MEMORIES_A_READ }))
  return found.flat()
}
