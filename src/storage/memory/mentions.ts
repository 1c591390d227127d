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

/** Finds, without loading them, the memories that may have a word. It leaves out none that has. */
export class Mentions extends Table<MemorySchema> {
  /** Those that may have one of the words, which are in small letters, where the index does not look. */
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

/** SQL folds only ASCII as we do, so a text with any other character may have any word. */
function mayHave(text: Expression<string>, words: readonly string[]): Expression<SqlBool> {
  const plain = words.map((word) => sql<SqlBool>`lower(${text}) like ${`%${word}%`}`)
  return eb.or([sql<SqlBool>`octet_length(${text}) > length(${text})`, ...plain])
}
