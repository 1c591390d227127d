import { type RawBuilder, sql } from 'kysely'
import { DOC_VALUE_BYTES, DOCS_PER_PAGE, LENGTH_OFFSET } from '../../model/index/doc-values.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import type { MemoryRow, MemorySchema } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { isOnChosen } from './shelf-choice.ts'

/** The fields of an earlier memory that are needed to compare a new note with it. */
export interface Lookalike
  extends Pick<Memory, 'id' | 'seq' | 'kind' | 'speaker' | 'text' | 'claimCount' | 'metadata'> {
  /** In terms. */
  length: number
}

/** The length field of a memory's doc values: two bytes, little-endian. */
const LENGTH: RawBuilder<Buffer | null> = sql`(
  select substr(cards, cast(slot % ${sql.lit(DOCS_PER_PAGE)} * ${sql.lit(DOC_VALUE_BYTES)} + ${sql.lit(LENGTH_OFFSET + 1)} as integer), 2)
  from decks
  where decks.tenant = memories.tenant and decks.shelf = memories.shelf
    and deck = slot / ${sql.lit(DOCS_PER_PAGE)}
)`

/** Reads candidates for conflict detection: memories with no form, and at most `bytes` of text. */
export class Lookalikes extends Table<MemorySchema> {
  async inSlots(
    shelf: number,
    slots: readonly number[],
    bytes: number,
  ): Promise<(Lookalike & { slot: number })[]> {
    const rows = await this.prepared('lookalikes.inSlots', { shelf, slots, bytes }, (given) =>
      this.#all(given)
        .where('shelf', '=', given.shelf)
        .where(this.dialect.oneOf('slot', given.slots)),
    )
    return rows.map(toLookalike)
  }

  /** The newest memories on the chosen shelves with a number above `seq`. */
  async after(
    seq: number,
    choice: ShelfChoice,
    bounds: { limit: number; bytes: number },
  ): Promise<Lookalike[]> {
    const rows = await this.prepared(
      `lookalikes by ${choice.by}`,
      { seq, choice, ...bounds },
      (given) =>
        this.#all(given)
          .where(isOnChosen(this.dialect, given.tenant, given.choice))
          .where('seq', '>', given.seq)
          .orderBy('seq', 'desc')
          .limit(given.limit),
    )
    return rows.map(toLookalike)
  }

  #all({ tenant, bytes }: { tenant: string; bytes: number }) {
    return this.sql
      .selectFrom('memories')
      .select([
        'id',
        'seq',
        'slot',
        'kind',
        'speaker',
        'text',
        'metadata',
        'claim_count as claimCount',
        LENGTH.as('length'),
      ])
      .where('tenant', '=', tenant)
      .where('form', 'is', null)
      .where(sql`octet_length(text)`, '<=', bytes)
  }
}

function toLookalike(
  row: Pick<MemoryRow, 'id' | 'seq' | 'slot' | 'kind' | 'speaker' | 'text' | 'metadata'> & {
    claimCount: number
    length: Buffer | null
  },
): Lookalike & { slot: number } {
  return {
    ...row,
    metadata: parseStored<Memory['metadata']>(row.metadata),
    speaker: row.speaker ?? undefined,
    length: row.length?.readUInt16LE() ?? 0,
  }
}
