import type { Expression, SqlBool } from 'kysely'
import { idsOf, keyBy } from '../../model/collections.ts'
import type { LocalScope, Reach } from '../../model/scope.ts'
import { plainReaches, scopeKey } from '../../model/scope.ts'
import {
  scopeIs,
  scopeSeenFrom,
  scopeWithin,
  spelledOut,
  toScope,
  toScopeColumns,
} from '../sql/scope-columns.ts'
import { Table } from '../sql/table.ts'
import { flag, type MemorySchema, type ShelfRow } from './schema.ts'

/**
 * The memories that have exactly the same readers: one scope, and either private or not. Each shelf has its own
 * index, so memories that a reader cannot see affect neither its latency nor its scores.
 */
export interface Shelf {
  id: number
  scope: LocalScope
  private: boolean
  /** How many memories were ever put on the shelf. This is also the next free slot. */
  slots: number
}

/** A key that is equal for a shelf and for the memories that belong on it. */
export function readersOf({ scope, private: isPrivate }: Pick<Shelf, 'scope' | 'private'>): string {
  return `${scopeKey(scope)}${isPrivate}`
}

export class Shelves extends Table<MemorySchema> {
  /** The private and the open shelf of one scope, if they exist. */
  of(scope: LocalScope): Promise<Shelf[]> {
    return this.#selectBy('shelves.of', scope, scopeIs)
  }

  within(scope: LocalScope): Promise<Shelf[]> {
    return this.#select(scopeWithin(scope))
  }

  async idsWithin(scope: LocalScope): Promise<number[]> {
    return (await this.within(scope)).map(({ id }) => id)
  }

  async inReach(reach: Reach): Promise<Shelf[]> {
    // Two queries, since each can use the index and their disjunction cannot.
    const found = await Promise.all(
      plainReaches(reach).flatMap(({ scope, within }) => [
        this.#selectBy('shelves.seen', scope, scopeSeenFrom),
        within ? this.within(scope) : [],
      ]),
    )
    const shelves = keyBy(found.flat(), (shelf) => shelf.id)
    return [...shelves.values()].filter((shelf) => reach.private || !shelf.private)
  }

  /** The users within a scope, each with the number of its first shelf, the highest first. */
  users(
    scope: LocalScope,
    before: number,
    limit: number,
  ): Promise<{ user: string; first: number }[]> {
    return this.selectFrom('shelves')
      .select(({ fn }) => ['scope_user as user', fn.min('id').as('first')])
      .where(scopeWithin(scope))
      .where('scope_user', '!=', '')
      .groupBy('scope_user')
      .having(({ fn }) => fn.min('id'), '<', before)
      .orderBy('first', 'desc')
      .limit(limit)
      .execute()
  }

  byIds(ids: readonly number[]): Promise<Shelf[]> {
    return this.#select(this.dialect.oneOf('id', ids))
  }

  /** Upserts shelves. The list must not contain a shelf twice. */
  save(shelves: readonly Shelf[]): void {
    const rows = shelves.map(({ id, scope, slots, ...shelf }) => ({
      tenant: this.tenant,
      id,
      ...toScopeColumns(scope),
      private: flag(shelf.private),
      slots,
    }))
    this.insertRows('shelves', rows, (some) =>
      this.sql
        .insertInto('shelves')
        .values(some)
        .onConflict((conflict) =>
          conflict
            .columns(['tenant', 'id'])
            .doUpdateSet(({ ref }) => ({ slots: ref('excluded.slots') })),
        ),
    )
  }

  /** Deletes any of these shelves that no memory refers to, and so their scope names. Returns the deleted ids. */
  async removeUnused(ids: readonly number[]): Promise<number[]> {
    const referring = (column: 'shelf' | 'written_from') =>
      this.sql
        .selectFrom('memories')
        .select('seq')
        .where('memories.tenant', '=', this.tenant)
        .whereRef(column, '=', this.sql.dynamic.ref('shelves.id'))
    const removed = await this.deleteFrom('shelves')
      .where(this.dialect.oneOf('id', ids))
      .where(({ not, exists }) => not(exists(referring('shelf'))))
      .where(({ not, exists }) => not(exists(referring('written_from'))))
      .returning('id')
      .execute()
    return idsOf(removed)
  }

  async #select(condition: Expression<SqlBool>): Promise<Shelf[]> {
    return (await this.#all(this.tenant).where(condition).execute()).map(toShelf)
  }

  async #selectBy(name: string, scope: LocalScope, condition: typeof scopeIs): Promise<Shelf[]> {
    const rows = await this.prepared(name, spelledOut(scope), ({ tenant, ...scope }) =>
      this.#all(tenant).where(condition(scope)),
    )
    return rows.map(toShelf)
  }

  #all(tenant: string) {
    return this.sql.selectFrom('shelves').selectAll().where('tenant', '=', tenant)
  }
}

function toShelf(row: ShelfRow): Shelf {
  return { id: row.id, scope: toScope(row), private: row.private === 1, slots: row.slots }
}
