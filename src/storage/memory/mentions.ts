import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** A half-open range of memories' numbers. */
export interface SeqRange {
  from: number
  until: number
}

const eb = expressionBuilder<MemorySchema, never>()

/** The fields of a memory that the index does not have. */
const UNINDEXED = sql<string>`(
  actor || ' ' || coalesce(speaker, '') || ' ' || coalesce(thread, '') || ' ' || coalesce(ref, '') || ' ' || metadata
)`

/** Finds the memories that may mention a word, without loading them. It has false positives, but misses none. */
export class Mentions extends Table<MemorySchema> {
  /** The memories that may have one of the lower-case `words` in a field that is not indexed. */
  async besideText(words: readonly string[], { from, until }: SeqRange): Promise<number[]> {
    const claims = this.sql
      .selectFrom('claims')
      .select('claims.seq')
      .where('claims.tenant', '=', this.tenant)
      .where('claims.memory', '=', sql.ref<string>('memories.id'))
      .where(mayHave(sql`(subject || ' ' || conditions)`, words))
    const rows = await this.selectFrom('memories')
      .select('seq')
      .where('seq', '>=', from)
      .where('seq', '<', until)
      .where(
        eb.or([
          mayHave(UNINDEXED, words),
          sql<SqlBool>`(claim_count > 0 and ${eb.exists(claims)})`,
        ]),
      )
      .execute()
    return rows.map(({ seq }) => seq)
  }

  /** The numbers of the memories in these slots of a shelf, or in all. */
  async on(shelf: number, slots?: readonly number[]): Promise<number[]> {
    const rows = await this.sql
      .selectFrom('memories')
      .select('seq')
      .where((eb) => eb.and({ tenant: this.tenant, shelf }))
      .where(slots ? this.dialect.oneOf('slot', slots) : eb.lit(true))
      .execute()
    return rows.map(({ seq }) => seq)
  }
}

/** SQL lower-cases only ASCII the way we do, so any text with other characters counts as a possible match. */
function mayHave(text: Expression<string>, words: readonly string[]): Expression<SqlBool> {
  const plain = words.map((word) => sql<SqlBool>`lower(${text}) like ${`%${word}%`}`)
  return eb.or([sql<SqlBool>`octet_length(${text}) > length(${text})`, ...plain])
}
