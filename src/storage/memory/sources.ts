import { sql } from 'kysely'
import type { LocalScope } from '../../model/scope.ts'
import { scopeIs, spelledOut } from '../sql/scope-columns.ts'
import { Table } from '../sql/table.ts'
import type { MemoryRow, MemorySchema } from './schema.ts'

export type SourceText = Pick<MemoryRow, 'id' | 'speaker' | 'text'>

/** The texts with which a new memory is compared, to find what it repeats. */
export class ComparedTexts extends Table<MemorySchema> {
  /** Each text is truncated to `characters`. */
  async byIds(ids: readonly string[], characters: number): Promise<SourceText[]> {
    if (ids.length === 0) return []
    return this.prepared('sources.byIds', { ids, characters }, (given) =>
      this.#all(given).where(this.dialect.oneOf('id', given.ids)),
    )
  }

  /** The last turns of a thread, newest first. */
  lastTurns(
    scope: LocalScope,
    thread: string,
    bounds: { limit: number; characters: number },
  ): Promise<SourceText[]> {
    const values = { scope: spelledOut(scope), thread, ...bounds }
    return this.prepared('sources.lastTurns', values, (given) => {
      const shelves = this.sql
        .selectFrom('shelves')
        .select('shelves.id')
        .where('shelves.tenant', '=', given.tenant)
        .where(scopeIs(given.scope))
      return this.#all(given)
        .where((eb) => eb.and({ thread: given.thread, kind: sql.lit('turn' as const) }))
        .where(this.dialect.among('shelf', shelves))
        .orderBy('seq', 'desc')
        .limit(given.limit)
    })
  }

  #all({ tenant, characters }: { tenant: string; characters: number }) {
    const text = sql<string>`substr(text, 1, cast(${characters} as integer))`
    return this.sql
      .selectFrom('memories')
      .select(['id', 'speaker', text.as('text')])
      .where('tenant', '=', tenant)
  }
}
