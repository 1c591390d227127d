import { type Expression, expressionBuilder, type SqlBool } from 'kysely'
import { newSalt } from '../../model/audit/event.ts'
import { type Name, nameId, type SaltedName } from '../../model/audit/names.ts'
import { keyBy, unique } from '../../model/collections.ts'
import type { LocalScope } from '../../model/scope.ts'
import { scopeKey } from '../../model/scope.ts'
import { mentionFinder } from '../../model/text/mention.ts'
import { together } from '../../model/together.ts'
import { scopeIs, scopeWithin, toScope, toScopeColumns } from '../sql/scope-columns.ts'
import { Table } from '../sql/table.ts'
import type { AuditSchema } from './schema.ts'

const eb = expressionBuilder<AuditSchema, 'names'>()

/** Maps the opaque ids in the audit chain to actor and scope names. Unlike the chain, this table can be erased. */
export class Names extends Table<AuditSchema> {
  /** This transaction's cache of ids by name. `undefined` means that the log does not have the name. */
  readonly #known = new Map<string, string | undefined>()

  /** Prefetches the ids of these callers' names in one flight, so that `idsOf` needs no query for each. */
  async lookUp(callers: readonly Name[]): Promise<void> {
    const unread = [...keyBy(callers.flatMap(namesOf), keyOf)].filter(
      ([key]) => !this.#known.has(key),
    )
    await together(unread.map(async ([key, name]) => this.#known.set(key, await this.#idOf(name))))
  }

  /** Returns the ids of a caller's actor and scope, adding any name that is new. */
  async idsOf(actor: string, scope: LocalScope): Promise<{ actor: string; scope: string }> {
    await this.lookUp([{ actor, scope }])
    const idOf = (name: Name): string => this.#known.get(keyOf(name)) ?? this.#add(name)
    const [ofActor, ofScope] = namesOf({ actor, scope })
    return { actor: idOf(ofActor), scope: idOf(ofScope) }
  }

  /** The names of these events' actors and scopes. Erased names are missing. */
  usedBy(events: readonly { actor: string; scope: string }[]): Promise<SaltedName[]> {
    const ids = unique(events.flatMap(({ actor, scope }) => [actor, scope]))
    return this.#select(this.dialect.oneOf('id', ids))
  }

  /**
   * The ids of the names to erase with a scope: all scopes within it and, for a whole tenant, all actors. An actor
   * whose name contains the user's name is included too, unless it has also acted from another scope, counting the
   * `pending` event.
   */
  async goingWith(scope: LocalScope, pending: { actor: string; scope: string }): Promise<string[]> {
    const ids = (await this.#select(scopeWithin(scope))).map(({ id }) => id)
    if (scope.user === undefined) return ids
    const mentionsIn = mentionFinder([scope.user])
    const namesakes = (await this.#select(scopeIs({})))
      .filter(({ actor }) => mentionsIn(actor).length > 0)
      .map(({ id }) => id)
      .filter((id) => id !== pending.actor || ids.includes(pending.scope))
    if (namesakes.length === 0) return ids
    const elsewhere = await this.sql
      .selectFrom('events')
      .innerJoin('names as scopes', (join) =>
        join.onRef('scopes.tenant', '=', 'events.tenant').onRef('scopes.id', '=', 'events.scope'),
      )
      .select('events.actor')
      .distinct()
      .where('events.tenant', '=', this.tenant)
      .where(this.dialect.oneOf('events.actor', namesakes))
      .where(eb.not(this.dialect.oneOf('events.scope', ids)))
      .execute()
    return [...ids, ...namesakes.filter((id) => !elsewhere.some(({ actor }) => actor === id))]
  }

  async remove(ids: readonly string[]): Promise<void> {
    this.#known.clear()
    await this.removeAmong('names', 'id', ids)
  }

  /** Does nothing if the log already has the name, under any id. */
  insert({ id, salt, actor, scope }: SaltedName): void {
    this.send('names.insert', { id, salt, actor, ...toScopeColumns(scope) }, (row) =>
      this.sql
        .insertInto('names')
        .values(row)
        .onConflict((conflict) => conflict.doNothing()),
    )
  }

  #add(name: Name): string {
    const salt = newSalt()
    const id = nameId(salt, name)
    this.insert({ ...name, id, salt })
    this.#known.set(keyOf(name), id)
    return id
  }

  async #idOf({ actor, scope }: Name): Promise<string | undefined> {
    const [row] = await this.prepared('names.idOf', { actor, ...toScopeColumns(scope) }, (key) =>
      this.sql
        .selectFrom('names')
        .select('id')
        .where((eb) => eb.and(key)),
    )
    return row?.id
  }

  async #select(condition: Expression<SqlBool>): Promise<SaltedName[]> {
    const rows = await this.selectFrom('names').selectAll().where(condition).execute()
    return rows.map((row) => ({
      id: row.id,
      salt: row.salt,
      actor: row.actor,
      scope: toScope(row),
    }))
  }
}

/** The actor and the scope are separate names, so that either can be erased alone. */
function namesOf({ actor, scope }: Name): [Name, Name] {
  return [
    { actor, scope: {} },
    { actor: '', scope },
  ]
}

function keyOf({ actor, scope }: Name): string {
  return `${scopeKey(scope)}${actor}`
}
