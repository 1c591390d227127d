import type { Expression, SqlBool } from 'kysely'
import type { LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import { scopeIs, scopeSeenFrom, toScopeColumns } from '../sql/scope-columns.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

export interface ErasedScope {
  scope: LocalScope
  /** The id of the erasing call. The time would not be unique. */
  erasure: string
}

/** When scopes were erased as a whole. Every scope here is hashed. */
export class ErasedScopes extends Table<MemorySchema> {
  async insert({ scope, erasure }: ErasedScope, at: Instant): Promise<void> {
    await this.sql
      .insertInto('erased_scopes')
      .values({ tenant: this.tenant, ...toScopeColumns(scope), erasure, erased_at: at })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  }

  async has({ scope, erasure }: ErasedScope): Promise<boolean> {
    const rows = await this.#of(scopeIs(scope)).where('erasure', '=', erasure).execute()
    return rows.length > 0
  }

  /** The times at which this scope, or an enclosing one, was erased. */
  async timesOver(scope: LocalScope): Promise<Instant[]> {
    const rows = await this.#of(scopeSeenFrom(scope)).execute()
    return rows.map((row) => row.erased_at)
  }

  #of(scopes: Expression<SqlBool>) {
    return this.selectFrom('erased_scopes').select('erased_at').where(scopes)
  }
}
