import type { Expression, SqlBool } from 'kysely'
import { unique } from '../../model/collections.ts'
import type { Definition } from '../../model/facts/definition.ts'
import type { LocalScope } from '../../model/scope.ts'
import { scopeSeenFrom, scopeWithin, toScope, toScopeColumns } from '../sql/scope-columns.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import { OldVersions } from './old-versions.ts'
import type { MemorySchema } from './schema.ts'

/** The definitions of keys. Every scope here is hashed. */
export class Definitions extends Table<MemorySchema> {
  async insert({ id, seq, key, scope, recordedAt, ...rules }: Definition): Promise<void> {
    if (rules.many && !(await this.makesMany([key])))
      new OldVersions(this.transaction).reconsiderKey(key)
    await this.sql
      .insertInto('definitions')
      .values({
        tenant: this.tenant,
        id,
        seq,
        key,
        ...toScopeColumns(scope),
        recorded_at: recordedAt,
        rules: JSON.stringify(rules),
      })
      .execute()
  }

  /** The definitions of these keys that are visible from `scopes`. May include others of the same users. */
  async of(keys: readonly string[], scopes: readonly LocalScope[]): Promise<Definition[]> {
    if (keys.length === 0) return []
    const users = unique(['', ...scopes.map(({ user = '' }) => user)])
    return this.#select(this.dialect.oneOf('scope_user', users), this.dialect.oneOf('key', keys))
  }

  named(keys: readonly string[]): Promise<Definition[]> {
    return this.#select(this.dialect.oneOf('key', keys))
  }

  /** Whether one of these keys is many-valued in any scope, or ever was. */
  async makesMany(keys: readonly string[]): Promise<boolean> {
    const found = await this.selectFrom('definitions')
      .select('id')
      .where(this.dialect.oneOf('key', keys))
      .where('rules', 'like', '%"many":true%')
      .limit(1)
      .execute()
    return found.length > 0
  }

  seenFrom(scope: LocalScope): Promise<Definition[]> {
    return this.#select(scopeSeenFrom(scope))
  }

  within(scope: LocalScope): Promise<Definition[]> {
    return this.#select(scopeWithin(scope))
  }

  async byIds(ids: readonly string[]): Promise<Definition[]> {
    return ids.length === 0 ? [] : this.#select(this.dialect.oneOf('id', ids))
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.removeAmong('definitions', 'id', ids)
  }

  async #select(...conditions: Expression<SqlBool>[]): Promise<Definition[]> {
    const rows = await this.selectFrom('definitions')
      .selectAll()
      .where((eb) => eb.and(conditions))
      .execute()
    return rows.map((row) => ({
      ...parseStored<Pick<Definition, 'type' | 'origins' | 'many' | 'implied'>>(row.rules),
      id: row.id,
      seq: row.seq,
      key: row.key,
      scope: toScope(row),
      recordedAt: row.recorded_at,
    }))
  }
}
