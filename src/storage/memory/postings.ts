import { type Expression, sql } from 'kysely'
import { groupBy } from '../../model/collections.ts'
import {
  BLOCK_SLOTS,
  blockOf,
  packPostings,
  toPosting,
  withoutPostings,
} from '../../model/index/postings.ts'
import { eachTerm } from '../../model/index/term-list.ts'
import { giveWay } from '../../model/pace.ts'
import { together } from '../../model/together.ts'
import type { Dialect } from '../sql/database.ts'
import { Table } from '../sql/table.ts'
import type { ShelvedTerms } from './pending-postings.ts'
import { PendingPostings, type SlottedTerms } from './pending-postings.ts'
import type { MemorySchema, PostingsRow } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { chosenRows, isOnChosen } from './shelf-choice.ts'

export type PostingList = Omit<PostingsRow, 'tenant'>

/**
 * Adding a memory to the posting lists rewrites a database page for each term. So short memories stay pending, a row
 * each, and are merged together each time that their shelf has grown by this many slots.
 */
const FILED_EVERY = 32
/** Term lists longer than this (about 400 terms) are merged immediately. */
const LONGEST_PENDING = 3600

/** The total length of the term lists merged in one step. This bounds memory use. */
const FILED_AT_ONCE = 1_000_000
const SWEPT_AT_ONCE = 2000

/** One line per row, used to split the concatenated posting lists again. Terms never contain a line break. */
const LABELS = sql<string | null>`string_agg(
  shelf || ' ' || block || ' ' || length(list) || ' ' || term,
  '\n'
)`

/** More than any shelf has. */
const MOST_BLOCKS = 2 ** 30

/**
 * The inverted index. Its key puts the block before the term: a write then touches only the pages
 * of the newest block, and an erasure can sweep a block without knowing a memory's terms.
 */
export class Postings extends Table<MemorySchema> {
  readonly #pending = new PendingPostings(this.transaction)

  async add(entries: readonly ShelvedTerms[]): Promise<void> {
    const byShelf = groupBy(entries, ({ shelf }) => shelf)
    const due = new Map([...byShelf].filter(([, own]) => isDueForFiling(own)))
    this.#pending.insert(entries.filter(({ shelf }) => !due.has(shelf)))
    const shelves = [...due].map(async ([shelf, own]) => ({
      shelf,
      entries: [...(await this.#pending.take(shelf)), ...own],
    }))
    for (const { shelf, entries } of await together(shelves)) await this.#file(shelf, entries)
  }

  /** The posting lists of these terms. With `newest`, all but each shelf's last `newest` blocks may be skipped. */
  async find(
    choice: ShelfChoice,
    terms: readonly string[],
    newest = MOST_BLOCKS,
  ): Promise<PostingList[]> {
    if (terms.length === 0) return []
    const { dialect } = this
    const [[filed], pending] = await Promise.all([
      this.prepared(`postings by ${choice.by}`, { choice, terms, newest }, (given) =>
        this.sql
          .selectFrom('postings')
          .select([LABELS.as('labels'), dialect.joinBytes('list').as('lists')])
          .where('tenant', '=', given.tenant)
          .where(isOnChosen(dialect, given.tenant, given.choice))
          .where(dialect.among('block', newestBlocks(dialect, given)))
          .where(dialect.oneOf('term', given.terms)),
      ),
      this.#pending.holding(choice, terms),
    ])
    const byShelf = groupBy(pending, ({ shelf }) => shelf)
    return splitLists(filed).concat(
      [...byShelf].flatMap(([shelf, entries]) => toLists(shelf, entries)),
    )
  }

  /** Replaces all of a block's postings with these entries. */
  async replaceBlock(
    shelf: number,
    block: number,
    entries: readonly SlottedTerms[],
  ): Promise<void> {
    await this.#file(shelf, await this.#pending.take(shelf))
    await this.sql
      .deleteFrom('postings')
      .where((eb) => eb.and({ tenant: this.tenant, shelf, block }))
      .execute()
    await this.#file(shelf, entries)
  }

  async remove(shelf: number, slots: readonly number[]): Promise<void> {
    await this.#pending.remove(shelf, slots)
    for (const [block, inBlock] of groupBy(slots, blockOf)) {
      const offsets = new Set(inBlock.map((slot) => slot % BLOCK_SLOTS))
      for (let after: string | undefined = ''; after !== undefined; )
        after = await this.#sweep({ shelf, block }, offsets, after)
    }
  }

  /** Removes `offsets` from the block's next batch of lists after the term `after`. Returns the term to resume from. */
  async #sweep(
    place: Pick<PostingList, 'shelf' | 'block'>,
    offsets: ReadonlySet<number>,
    after: string,
  ): Promise<string | undefined> {
    const here = { tenant: this.tenant, ...place }
    const lists = await this.sql
      .selectFrom('postings')
      .select(['term', 'list'])
      .where((eb) => eb.and(here))
      .where('term', '>', after)
      .orderBy('term')
      .limit(SWEPT_AT_ONCE)
      .execute()

    const changed = lists.flatMap(({ term, list }) => {
      const rest = withoutPostings(list, offsets)
      return rest.length < list.length ? [{ ...place, term, list: rest }] : []
    })
    const terms = changed.map(({ term }) => term)
    await this.sql
      .deleteFrom('postings')
      .where((eb) => eb.and(here))
      .where(this.dialect.oneOf('term', terms))
      .execute()
    this.#append(changed.filter(({ list }) => list.length > 0))
    return lists[SWEPT_AT_ONCE - 1]?.term
  }

  async #file(shelf: number, entries: readonly SlottedTerms[]): Promise<void> {
    for (const [block, inBlock] of groupBy(entries, ({ slot }) => blockOf(slot))) {
      let byTerm: ByTerm = new Map()
      let length = 0
      for (const entry of inBlock) {
        addTo(byTerm, entry)
        length += entry.terms.length
        if (length > LONGEST_PENDING * FILED_EVERY) await giveWay()
        if (length < FILED_AT_ONCE && entry !== inBlock.at(-1)) continue
        await this.inSteps([...byTerm.keys()].sort(), (terms) =>
          this.#append(listsOf({ shelf, block }, byTerm, terms)),
        )
        byTerm = new Map()
        length = 0
      }
    }
  }

  #append(lists: readonly PostingList[]): void {
    const rows = lists.map((list) => ({ tenant: this.tenant, ...list }))
    this.insertRows('postings', rows, (some) =>
      this.sql
        .insertInto('postings')
        .values(some)
        .onConflict((conflict) =>
          conflict
            .columns(['tenant', 'shelf', 'block', 'term'])
            .doUpdateSet({ list: this.dialect.concatBytes('postings.list', 'excluded.list') }),
        ),
    )
  }
}

/** The lists arrive concatenated, because drivers read one long value faster than many short ones. */
function splitLists(row: { labels: string | null; lists: Uint8Array } | undefined): PostingList[] {
  if (!row?.labels) return []
  const { buffer, byteOffset } = row.lists
  let start = byteOffset
  return row.labels.split('\n').map((label) => {
    const [shelf, block, length, ...term] = label.split(' ')
    const list = new Uint8Array(buffer, start, Number(length))
    start += list.length
    return { shelf: Number(shelf), block: Number(block), term: term.join(' '), list }
  })
}

function isDueForFiling(entries: readonly SlottedTerms[]): boolean {
  const length = entries.reduce((sum, { terms }) => sum + terms.length, 0)
  return length > LONGEST_PENDING || entries.some(({ slot }) => (slot + 1) % FILED_EVERY === 0)
}

/** Enumerates the numbers of the shelves' newest blocks. The key has block before term, so a term seek needs them. */
function newestBlocks(
  dialect: Dialect,
  { tenant, choice, newest }: { tenant: string; choice: ShelfChoice; newest: number },
): Expression<unknown> {
  const sizes = chosenRows(dialect, tenant, choice).select('slots')
  return sql`(
    with recursive blocks (number, place) as (
      select (slots - 1) / ${sql.lit(BLOCK_SLOTS)}, 1 from ${sizes} as sizes
      union
      select number - 1, place + 1 from blocks where number > 0 and place < ${newest}
    )
    select number from blocks
  )`
}

/** The postings of one block. */
type ByTerm = Map<string, number[]>

function addTo(byTerm: ByTerm, { slot, terms }: SlottedTerms): void {
  eachTerm(terms, (term, frequency) => {
    const postings = byTerm.get(term)
    if (postings) postings.push(toPosting(slot, frequency))
    else byTerm.set(term, [toPosting(slot, frequency)])
  })
}

function listsOf(
  { shelf, block }: Pick<PostingList, 'shelf' | 'block'>,
  byTerm: ByTerm,
  terms: readonly string[],
): PostingList[] {
  return terms.map((term) => ({ shelf, block, term, list: packPostings(byTerm.get(term) ?? []) }))
}

function toLists(shelf: number, entries: readonly SlottedTerms[]): PostingList[] {
  return [...groupBy(entries, ({ slot }) => blockOf(slot))].flatMap(([block, inBlock]) => {
    const byTerm: ByTerm = new Map()
    for (const entry of inBlock) addTo(byTerm, entry)
    return listsOf({ shelf, block }, byTerm, [...byTerm.keys()])
  })
}
