import type { Head } from '../../model/audit/chain.ts'
import { Table } from '../sql/table.ts'
import type { LearningSchema } from './schema.ts'

export interface LedgerPlace {
  /** The erasures up to here in the audit log have been applied to every signal. */
  head: Head
  /** Whether bytes of removed signals may still be in the file. */
  isUnscrubbed: boolean
}

/** How far the learning store has applied the ledger. A tenant with no feedback yet has no row. */
export class LedgerProgress extends Table<LearningSchema> {
  async load(): Promise<LedgerPlace | undefined> {
    const row = await this.selectFrom('progress').selectAll().executeTakeFirst()
    if (!row) return undefined
    return { head: { size: row.head_size, hash: row.head_hash }, isUnscrubbed: row.unscrubbed > 0 }
  }

  async save({ head, isUnscrubbed }: LedgerPlace): Promise<void> {
    const fields = { head_size: head.size, head_hash: head.hash, unscrubbed: Number(isUnscrubbed) }
    await this.sql
      .insertInto('progress')
      .values({ tenant: this.tenant, ...fields })
      .onConflict((conflict) => conflict.column('tenant').doUpdateSet(fields))
      .execute()
  }
}
