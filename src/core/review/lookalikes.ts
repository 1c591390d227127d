import { groupBy, unique } from '../../model/collections.ts'
import { fewestShared } from '../../model/conflict/clash.ts'
import type { Statement } from '../../model/conflict/statement.ts'
import { Cards, DECK_CARDS, deckOf } from '../../model/index/cards.ts'
import { BLOCK_SLOTS, eachPosting } from '../../model/index/postings.ts'
import type { Memory } from '../../model/memory.ts'
import type { Reach } from '../../model/scope.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { PostingList } from '../../storage/memory/postings.ts'

/** So a write costs the same in a scope of any size, and still meets its latest 12,288 memories. */
const NEWEST_BLOCKS = 4
const MOST_LOOKALIKES = 12

interface Overlap {
  shelf: number
  slot: number
  shared: number
}

/** The earlier memories that share most of a statement's words, the closest and newest first. */
export async function lookalikes(
  tables: Tables,
  newer: Memory,
  statement: Statement,
  reach: Reach,
): Promise<Memory[]> {
  const shelves = await tables.shelves.inReach(reach)
  const lists = await tables.postings.find(shelves, statement.topics, NEWEST_BLOCKS)
  const closest = overlaps(lists, fewestShared(statement))
    .sort((a, b) => b.shared - a.shared || b.slot - a.slot)
    .slice(0, MOST_LOOKALIKES + 1)
  // The memory itself is in the index already, and is always among them.
  if (closest.length < 2) return []

  const decks = await tables.decks.of(
    unique(closest.map(({ shelf }) => shelf)),
    unique(closest.map(({ slot }) => deckOf(slot))),
  )
  const seqs = closest.flatMap(({ shelf, slot }) => {
    const deck = decks.find((one) => one.shelf === shelf && one.deck === deckOf(slot))
    return deck ? new Cards(deck.cards).seq(slot % DECK_CARDS) : []
  })
  const stored = await tables.memories.bySeqs(seqs.filter((seq) => seq < newer.seq))
  return stored.map(({ memory }) => memory)
}

function overlaps(lists: readonly PostingList[], fewest: number): Overlap[] {
  const blocks = groupBy(lists, ({ shelf, block }) => `${shelf}/${block}`)
  return [...blocks.values()].flatMap((inBlock) => {
    const [{ shelf, block }] = inBlock
    const counts = new Uint16Array(BLOCK_SLOTS)
    const enough: number[] = []
    for (const { list } of inBlock) {
      eachPosting(list, (offset) => {
        counts[offset] = (counts[offset] ?? 0) + 1
        if (counts[offset] === fewest) enough.push(offset)
      })
    }
    return enough.map((offset) => ({
      shelf,
      slot: block * BLOCK_SLOTS + offset,
      shared: counts[offset] ?? 0,
    }))
  })
}
