import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** `erased` means that the token was revoked by the erasure of its person. */
export type TokenEnd = 'revoked' | 'erased'

export interface StoredToken {
  id: string
  seq: number
  /** The token's hash. The token itself is never stored. */
  digest: string
  /** The token's terms (actor, role, scope, expiry), encrypted. Null once it is revoked. */
  sealed: string | null
  ended: TokenEnd | null
}

/** The server's tokens. A revoked token keeps its row, so that its use can be distinguished from a guess. */
export class Tokens extends Table<MemorySchema> {
  async insert(token: StoredToken): Promise<void> {
    await this.sql
      .insertInto('tokens')
      .values({ tenant: this.tenant, ...token })
      .execute()
  }

  async byIds(ids: readonly string[]): Promise<StoredToken[]> {
    if (ids.length === 0) return []
    return this.prepared('tokens.byIds', { ids }, ({ tenant, ids }) =>
      this.#all(tenant).where(this.dialect.oneOf('id', ids)),
    )
  }

  /** The tokens that are not revoked, newest first. */
  page(before = Number.MAX_SAFE_INTEGER, limit = Number.MAX_SAFE_INTEGER): Promise<StoredToken[]> {
    return this.#all(this.tenant)
      .where('seq', '<', before)
      .where('sealed', 'is not', null)
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute()
  }

  async revoke(ids: readonly string[], ended: TokenEnd): Promise<void> {
    if (ids.length === 0) return
    await this.updateTable('tokens')
      .set({ sealed: null, ended })
      .where(this.dialect.oneOf('id', ids))
      .where('ended', 'is', null)
      .execute()
  }

  #all(tenant: string) {
    return this.sql
      .selectFrom('tokens')
      .select(['id', 'seq', 'digest', 'sealed', 'ended'])
      .where('tenant', '=', tenant)
  }
}
