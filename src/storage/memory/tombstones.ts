import { type Expression, expressionBuilder, type SqlBool } from 'kysely'
import type { LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import { scopeWithin, toScope, toScopeColumns } from '../sql/scope-columns.ts'
import { Table } from '../sql/table.ts'
import { flag, type MemorySchema, type TombstoneRow } from './schema.ts'

/** What is left of an erased memory. */
export interface Tombstone {
  id: string
  /** Hashed, so that it decides who may learn of the erasure without containing a name. */
  scope: LocalScope
  private: boolean
  erasedAt: Instant
  /** The keyed hash of its text, for as long as that text is blocked. */
  digest: string | undefined
  turn?: LapsedTurn | undefined
}

/** Identifies a turn that retention erased, so that `capture` recognises it when its thread is sent again. */
export interface LapsedTurn {
  /** A keyed hash of its scope and thread. */
  thread: string
  seq: number
  /** The role of its speaker, and the keyed hash of its text. */
  words: string
}

export class Tombstones extends Table<MemorySchema> {
  insert(tombstones: readonly Tombstone[]): void {
    const rows = tombstones.map((tombstone) => ({
      tenant: this.tenant,
      id: tombstone.id,
      ...toScopeColumns(tombstone.scope),
      private: flag(tombstone.private),
      erased_at: tombstone.erasedAt,
      digest: tombstone.digest ?? null,
      turn_thread: tombstone.turn?.thread ?? null,
      turn_seq: tombstone.turn?.seq ?? null,
      turn_words: tombstone.turn?.words ?? null,
    }))
    this.insertRows('tombstones', rows, (some) => this.sql.insertInto('tombstones').values(some))
  }

  byIds(ids: readonly string[]): Promise<Tombstone[]> {
    return this.#select(this.dialect.oneOf('id', ids))
  }

  async byDigests(digests: readonly string[]): Promise<Tombstone[]> {
    const sought = { column: 'digest', values: digests } as const
    const rows = await this.seek('tombstones.byDigests', sought, (tenant) => this.#all(tenant))
    return rows.map(toTombstone)
  }

  /** The latest lapsed turns of a thread, in no order. */
  async turnsOf(thread: string, limit: number): Promise<LapsedTurn[]> {
    const found = this.#all(this.tenant).where('turn_thread', '=', thread)
    const rows = await found.orderBy('turn_seq', 'desc').limit(limit).execute()
    return rows.flatMap((row) => toTombstone(row).turn ?? [])
  }

  /** In the order of their ids. */
  async after(id: string, limit: number): Promise<Tombstone[]> {
    const later = this.#all(this.tenant).where('id', '>', id)
    return (await later.orderBy('id').limit(limit).execute()).map(toTombstone)
  }

  since(time: Instant): Promise<Tombstone[]> {
    return this.#select(expressionBuilder<MemorySchema, 'tombstones'>()('erased_at', '>=', time))
  }

  within(hashed: LocalScope): Promise<Tombstone[]> {
    return this.#select(scopeWithin(hashed))
  }

  async dropDigests(ids: readonly string[]): Promise<void> {
    await this.updateTable('tombstones')
      .set({ digest: null, turn_thread: null, turn_seq: null, turn_words: null })
      .where(this.dialect.oneOf('id', ids))
      .execute()
  }

  async #select(condition: Expression<SqlBool>): Promise<Tombstone[]> {
    return (await this.#all(this.tenant).where(condition).execute()).map(toTombstone)
  }

  #all(tenant: string) {
    return this.sql.selectFrom('tombstones').selectAll().where('tenant', '=', tenant)
  }
}

function toTombstone(row: TombstoneRow): Tombstone {
  const { turn_thread: thread, turn_seq: seq, turn_words: words } = row
  return {
    id: row.id,
    scope: toScope(row),
    private: row.private === 1,
    erasedAt: row.erased_at,
    digest: row.digest ?? undefined,
    ...(thread && seq && words && { turn: { thread, seq, words } }),
  }
}
