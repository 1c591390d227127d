import type { Rule } from '../../model/rules/rule.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** Access rules, retention rules, legal holds and restrictions. They are always read together. */
export class Rules extends Table<MemorySchema> {
  /** Oldest first. */
  async all(): Promise<Rule[]> {
    const rows = await this.selectFrom('rules').select('body').orderBy('revision').execute()
    return rows.map(({ body }) => parseStored(body))
  }

  async insert(revision: number, rule: Rule): Promise<void> {
    await this.sql
      .insertInto('rules')
      .values({ tenant: this.tenant, id: rule.id, revision, body: JSON.stringify(rule) })
      .execute()
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.removeAmong('rules', 'id', ids)
  }
}
