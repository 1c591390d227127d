import { sql as raw } from 'kysely'
import { groupBy } from '../../model/collections.ts'
import { CARD_BYTES, DECK_CARDS, deckOf, withoutCards } from '../../model/index/cards.ts'
import { Table } from '../sql/table.ts'
import type { ShelfSlot } from './memories.ts'
import type { DeckRow, MemorySchema } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { chosenRows } from './shelf-choice.ts'

/** All the cards of one shelf. */
export type Deck = Pick<DeckRow, 'shelf' | 'cards'>

/** The cards of each shelf, in the order of their slots. */
export class Decks extends Table<MemorySchema> {
  /** The cards take the next slots of their shelves. */
  add(cards: readonly (ShelfSlot & { card: Uint8Array })[]): void {
    const byDeck = groupBy(cards, ({ shelf, slot }) => `${shelf}/${deckOf(slot)}`)
    const rows = [...byDeck.values()].map((inDeck) => ({
      tenant: this.tenant,
      shelf: inDeck[0].shelf,
      deck: deckOf(inDeck[0].slot),
      cards: Buffer.concat(inDeck.map(({ card }) => card)),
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

  /** By shelf. The engine joins each shelf's rows, since a driver takes longer over many short values than over one long one. */
  async whole(choice: ShelfChoice): Promise<Deck[]> {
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
    return rows.flatMap(({ shelf, cards }) => (cards ? { shelf, cards } : []))
  }

  async blank(shelf: number, slots: readonly number[]): Promise<void> {
    for (const [deck, inDeck] of groupBy(slots, deckOf)) {
      const here = { tenant: this.tenant, shelf, deck }
      const { cards } = await this.#one(shelf, deck).executeTakeFirstOrThrow()
      await this.sql
        .updateTable('decks')
        .set({ cards: withoutCards(cards, inDeck) })
        .where((eb) => eb.and(here))
        .execute()
    }
  }

  /** Puts cards in the place of those from a slot on. A deck that is missing or short is filled up. */
  async overwrite(shelf: number, first: number, cards: Buffer): Promise<void> {
    const end = first + cards.length / CARD_BYTES
    for (let deck = deckOf(first); deck <= deckOf(end - 1); deck++) {
      const start = deck * DECK_CARDS
      const [from, until] = [Math.max(first, start), Math.min(end, start + DECK_CARDS)]
      const [{ cards: old = new Uint8Array() } = {}] = await this.#one(shelf, deck).execute()
      const mended = Buffer.concat([old], Math.max(old.length, (until - start) * CARD_BYTES))
      const part = cards.subarray((from - first) * CARD_BYTES, (until - first) * CARD_BYTES)
      mended.set(part, (from - start) * CARD_BYTES)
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
