import { type Expression, expressionBuilder, type SqlBool } from 'kysely'
import { idsOf } from '../../model/collections.ts'
import type { LocalScope, Reach } from '../../model/scope.ts'
import type { Dialect } from '../sql/database.ts'
import { scopeSeenFrom, spelledOut } from '../sql/scope-columns.ts'
import { flag, type MemorySchema } from './schema.ts'

/** Selects shelves by id or by scope. By scope, a query need not wait for the shelves to be read, which saves a flight. */
export type ShelfChoice =
  { by: 'id'; ids: readonly number[] } | { by: 'scope'; scope: LocalScope; private: 0 | 1 }

const eb = expressionBuilder<MemorySchema, never>()

export function theseShelves(shelves: readonly { id: number }[]): ShelfChoice {
  return { by: 'id', ids: idsOf(shelves) }
}

export function shelvesSeenFrom(reach: Omit<Reach, 'within'>): ShelfChoice {
  return { by: 'scope', scope: spelledOut(reach.scope), private: flag(reach.private) }
}

/** The chosen rows of `shelves`. The choice may be a prepared query's placeholders. */
export function chosenRows(dialect: Dialect, tenant: string, choice: ShelfChoice) {
  const all = eb.selectFrom('shelves as chosen').where('chosen.tenant', '=', tenant)
  return 'ids' in choice
    ? all.where(dialect.oneOf('chosen.id', choice.ids))
    : all.where(scopeSeenFrom(choice.scope)).where('chosen.private', '<=', choice.private)
}

/** Whether a row is on one of the chosen shelves. */
export function isOnChosen(
  dialect: Dialect,
  tenant: string,
  choice: ShelfChoice,
): Expression<SqlBool> {
  return 'ids' in choice
    ? dialect.oneOf('shelf', choice.ids)
    : dialect.among('shelf', chosenRows(dialect, tenant, choice).select('chosen.id'))
}
