import { Table } from '../sql/table.ts'
import type { MemorySchema, SpendingRow } from './schema.ts'

export type Spent = Pick<SpendingRow, 'calls' | 'tokens'>

/** Language model usage. Only the latest day is kept. Days are counted from 1970. */
export class Spending extends Table<MemorySchema> {
  async on(day: number): Promise<Spent> {
    const row = await this.sql
      .selectFrom('spending')
      .select(['calls', 'tokens'])
      .where((eb) => eb.and({ tenant: this.tenant, day }))
      .executeTakeFirst()
    return row ?? { calls: 0, tokens: 0 }
  }

  async save(day: number, spent: Spent): Promise<void> {
    const { tenant } = this
    await this.sql
      .deleteFrom('spending')
      .where('tenant', '=', tenant)
      .where('day', '<=', day)
      .execute()
    await this.sql
      .insertInto('spending')
      .values({ tenant, day, ...spent })
      .execute()
  }
}
