import { sql as raw } from 'kysely'
import { groupBy } from '../../model/collections.ts'
import {
  DOC_VALUE_BYTES,
  DOCS_PER_PAGE,
  docPageOf,
  withoutDocs,
} from '../../model/index/doc-values.ts'
import { Table } from '../sql/table.ts'
import type { ShelfSlot } from './memories.ts'
import type { MemorySchema } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { chosenRows } from './shelf-choice.ts'

/** All the doc values of one shelf. */
export type ShelfDocValues = { shelf: number; bytes: Uint8Array }

/** Each shelf's doc values, in slot order. In the table `decks`, `deck` is a page's number and `cards` its bytes. */
export class DocValuePages extends Table<MemorySchema> {
  /** Appends doc values. They must belong to the next slots of their shelves. */
  add(docs: readonly (ShelfSlot & { bytes: Uint8Array })[]): void {
    const byPage = groupBy(docs, ({ shelf, slot }) => `${shelf}/${docPageOf(slot)}`)
    const rows = [...byPage.values()].map((onPage) => ({
      tenant: this.tenant,
      shelf: onPage[0].shelf,
      deck: docPageOf(onPage[0].slot),
      cards: Buffer.concat(onPage.map(({ bytes }) => bytes)),
    }))
    this.insertRows('decks', rows, (some) =>
      this.sql
        .insertInto('decks')
        .values(some)
        .onConflict((conflict) =>
          conflict
            .columns(['tenant', 'shelf', 'deck'])
            .doUpdateSet({ cards: this.dialect.concatBytes('decks.cards', 'excluded.cards') }),
        ),
    )
  }

  /** Each shelf's pages, concatenated in SQL, because drivers read one long value faster than many short ones. */
  async whole(choice: ShelfChoice): Promise<ShelfDocValues[]> {
    const { sql, dialect } = this
    const rows = await this.prepared(`decks by ${choice.by}`, { choice }, ({ tenant, choice }) => {
      const decks = sql
        .selectFrom('decks')
        .select(['deck', 'cards'])
        .where('tenant', '=', tenant)
        .where('shelf', '=', raw.ref<number>('chosen.id'))
      return sql
        .selectFrom(chosenRows(dialect, tenant, choice).select('chosen.id').as('chosen'))
        .select(['chosen.id as shelf', dialect.joinBytesOf(decks, 'cards', 'deck').as('cards')])
        .orderBy('chosen.id')
    })
    return rows.flatMap(({ shelf, cards }) => (cards ? { shelf, bytes: cards } : []))
  }

  async blank(shelf: number, slots: readonly number[]): Promise<void> {
    for (const [deck, onPage] of groupBy(slots, docPageOf)) {
      const here = { tenant: this.tenant, shelf, deck }
      const { cards } = await this.#one(shelf, deck).executeTakeFirstOrThrow()
      await this.sql
        .updateTable('decks')
        .set({ cards: withoutDocs(cards, onPage) })
        .where((eb) => eb.and(here))
        .execute()
    }
  }

  /** Overwrites doc values from slot `first` on. A missing or short page is extended. */
  async overwrite(shelf: number, first: number, cards: Buffer): Promise<void> {
    const end = first + cards.length / DOC_VALUE_BYTES
    for (let deck = docPageOf(first); deck <= docPageOf(end - 1); deck++) {
      const start = deck * DOCS_PER_PAGE
      const [from, until] = [Math.max(first, start), Math.min(end, start + DOCS_PER_PAGE)]
      const [{ cards: old = new Uint8Array() } = {}] = await this.#one(shelf, deck).execute()
      const mended = Buffer.concat([old], Math.max(old.length, (until - start) * DOC_VALUE_BYTES))
      const part = cards.subarray(
        (from - first) * DOC_VALUE_BYTES,
        (until - first) * DOC_VALUE_BYTES,
      )
      mended.set(part, (from - start) * DOC_VALUE_BYTES)
      await this.sql
        .insertInto('decks')
        .values({ tenant: this.tenant, shelf, deck, cards: mended })
        .onConflict((conflict) =>
          conflict.columns(['tenant', 'shelf', 'deck']).doUpdateSet({ cards: mended }),
        )
        .execute()
    }
  }

  async remove(shelves: readonly number[]): Promise<void> {
    await this.removeAmong('decks', 'shelf', shelves)
  }

  #one(shelf: number, deck: number) {
    return this.sql
      .selectFrom('decks')
      .select('cards')
      .where((eb) => eb.and({ tenant: this.tenant, shelf, deck }))
  }
}
