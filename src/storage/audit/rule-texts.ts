import type { RuleText } from '../../model/audit/event.ts'
import { Table } from '../sql/table.ts'
import type { AuditSchema } from './schema.ts'

/**
 * The encrypted texts of the rules in force, from which a restored store recovers missing rules. The chain has only
 * their digests, because a rule contains names, which must stay erasable.
 */
export class RuleTexts extends Table<AuditSchema> {
  async insert(text: RuleText): Promise<void> {
    await this.sql
      .insertInto('rule_texts')
      .values({ tenant: this.tenant, ...text })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  }

  async byIds(ids: readonly string[]): Promise<RuleText[]> {
    if (ids.length === 0) return []
    return this.selectFrom('rule_texts')
      .select(['id', 'sealed'])
      .where(this.dialect.oneOf('id', ids))
      .execute()
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.removeAmong('rule_texts', 'id', ids)
  }
}
