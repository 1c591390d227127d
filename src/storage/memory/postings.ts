import { chunks, groupBy, unique } from '../../model/collections.ts'
import type { IndexEntry } from '../../model/index/entry.ts'
import {
  BLOCK_SLOTS,
  blockOf,
  packPostings,
  toPosting,
  withoutPostings,
} from '../../model/index/postings.ts'
import { ROWS_PER_INSERT } from '../database.ts'
import { Table } from '../table.ts'
import type { MemorySchema, PostingsRow } from './schema.ts'
import type { Shelf } from './shelves.ts'

export type PostingList = Omit<PostingsRow, 'tenant'>

/**
 * The inverted index. Its key puts the block before the term: a write then touches only the pages
 * of the newest block, and an erasure can sweep a block without knowing a memory's terms.
 */
export class Postings extends Table<MemorySchema> {
  async add(shelf: number, entries: readonly { slot: number; entry: IndexEntry }[]): Promise<void> {
    for (const [block, inBlock] of groupBy(entries, ({ slot }) => blockOf(slot))) {
      const byTerm = new Map<string, number[]>()
      for (const { slot, entry } of inBlock) {
        for (const [term, frequency] of entry.frequencies) {
          const postings = byTerm.get(term) ?? []
          if (postings.length === 0) byTerm.set(term, postings)
          postings.push(toPosting(slot, frequency))
        }
      }
      const terms = [...byTerm.keys()].sort()
      await this.#append(
        terms.map((term) => ({ shelf, block, term, list: packPostings(byTerm.get(term) ?? []) })),
      )
    }
  }

  /** The lists of these terms, from all blocks, or at least from each shelf's `newest` ones. */
  find(
    shelves: readonly Shelf[],
    terms: readonly string[],
    newest = Infinity,
  ): Promise<PostingList[]> {
    const blocksOf = ({ slots }: Shelf): number[] =>
      Array.from({ length: Math.ceil(slots / BLOCK_SLOTS) }, (_, block) => block).slice(-newest)
    const blocks = unique(shelves.flatMap(blocksOf))
    const ids = shelves.map(({ id }) => id)
    return this.sql
      .selectFrom('postings')
      .select(['shelf', 'block', 'term', 'list'])
      .where('tenant', '=', this.tenant)
      .where(this.dialect.oneOf('shelf', ids))
      .where(this.dialect.oneOf('block', blocks))
      .where(this.dialect.oneOf('term', terms))
      .execute()
  }

  async remove(shelf: number, slots: readonly number[]): Promise<void> {
    for (const [block, inBlock] of groupBy(slots, blockOf)) {
      const offsets = new Set(inBlock.map((slot) => slot % BLOCK_SLOTS))
      const here = { tenant: this.tenant, shelf, block }
      const lists = await this.sql
        .selectFrom('postings')
        .select(['term', 'list'])
        .where((eb) => eb.and(here))
        .execute()
      const changed = lists.flatMap(({ term, list }) => {
        const rest = withoutPostings(list, offsets)
        return rest.length < list.length ? [{ shelf, block, term, list: rest }] : []
      })
      const terms = changed.map(({ term }) => term)
      await this.sql
        .deleteFrom('postings')
        .where((eb) => eb.and(here))
        .where(this.dialect.oneOf('term', terms))
        .execute()
      await this.#append(changed.filter(({ list }) => list.length > 0))
    }
  }

  async #append(lists: readonly PostingList[]): Promise<void> {
    for (const some of chunks(lists, ROWS_PER_INSERT)) {
      await this.sql
        .insertInto('postings')
        .values(some.map((list) => ({ tenant: this.tenant, ...list })))
        .onConflict((conflict) =>
          conflict
            .columns(['tenant', 'shelf', 'block', 'term'])
            .doUpdateSet({ list: this.dialect.concatBytes('postings.list', 'excluded.list') }),
        )
        .execute()
    }
  }
}
