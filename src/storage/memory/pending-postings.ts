import { lineOf, type TermList } from '../../model/index/term-list.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { isOnChosen } from './shelf-choice.ts'

export interface SlottedTerms {
  slot: number
  terms: TermList
}

export interface ShelvedTerms extends SlottedTerms {
  shelf: number
}

/** The terms of each shelf's newest memories, a row per memory, until they are merged into the posting lists. */
export class PendingPostings extends Table<MemorySchema> {
  insert(entries: readonly ShelvedTerms[]): void {
    const rows = entries.map(({ shelf, slot, terms }) => ({
      tenant: this.tenant,
      shelf,
      slot,
      terms,
    }))
    this.insertRows('fresh_entries', rows, (some) =>
      this.sql.insertInto('fresh_entries').values(some),
    )
  }

  /** The pending rows of these shelves, each reduced to the requested terms. */
  async holding(choice: ShelfChoice, terms: readonly string[]): Promise<ShelvedTerms[]> {
    const rows = await this.prepared(
      `fresh_entries by ${choice.by}`,
      { choice },
      ({ tenant, choice }) =>
        this.sql
          .selectFrom('fresh_entries')
          .select(['shelf', 'slot', 'terms'])
          .where('tenant', '=', tenant)
          .where(isOnChosen(this.dialect, tenant, choice)),
    )
    const entries = rows.map(({ shelf, slot }) => ({
      shelf,
      slot,
      terms: '',
    }))
    // Searching the concatenated rows once per term is faster than searching each row.
    const lines = rows.map((row) => row.terms).join('')
    for (const term of terms) {
      const opening = lineOf(term)
      let [row, end] = [-1, 0]
      for (let at = lines.indexOf(opening); at >= 0; at = lines.indexOf(opening, end)) {
        while (end <= at) end += rows[++row]?.terms.length ?? Infinity
        const entry = entries[row]
        if (entry) entry.terms += opening + Number.parseInt(lines.slice(at + opening.length), 10)
      }
    }
    return entries
  }

  /** Removes a shelf's entries, and returns them. */
  take(shelf: number): Promise<SlottedTerms[]> {
    return this.prepared('fresh_entries.take', { shelf }, (given) =>
      this.#on(given).returning(['slot', 'terms']),
    )
  }

  async remove(shelf: number, slots: readonly number[]): Promise<void> {
    await this.#on({ tenant: this.tenant, shelf })
      .where(this.dialect.oneOf('slot', slots))
      .execute()
  }

  #on(shelf: { tenant: string; shelf: number }) {
    return this.sql.deleteFrom('fresh_entries').where((eb) => eb.and(shelf))
  }
}
