import { type Expression, expressionBuilder, type SqlBool } from 'kysely'
import { newSalt } from '../../model/audit/event.ts'
import { type Name, nameId, type SaltedName } from '../../model/audit/names.ts'
import { unique } from '../../model/collections.ts'
import type { LocalScope } from '../../model/scope.ts'
import { mentionFinder } from '../../model/text/mention.ts'
import { scopeIs, scopeWithin, spelledOut, toScope, toScopeColumns } from '../scope-columns.ts'
import { Table } from '../table.ts'
import type { AuditSchema } from './schema.ts'

const eb = expressionBuilder<AuditSchema, 'names'>()

/** The erasable side table that says whom the chain's ids stand for. */
export class Names extends Table<AuditSchema> {
  /** The ids that stand for a caller's two names. A name is added if it is new. */
  async idsOf(actor: string, scope: LocalScope): Promise<{ actor: string; scope: string }> {
    const [known] = await this.prepared(
      'names.idsOf',
      { actor, scope: spelledOut(scope) },
      (given) => {
        const idOf = (name: Name) =>
          this.sql
            .selectFrom('names')
            .select('id')
            .where('tenant', '=', given.tenant)
            .where(scopeIs(name.scope))
            .where('actor', '=', name.actor)
        return this.sql.selectNoFrom([
          idOf({ actor: given.actor, scope: {} }).as('actor'),
          idOf({ actor: '', scope: given.scope }).as('scope'),
        ])
      },
    )
    return {
      actor: known?.actor ?? (await this.#add({ actor, scope: {} })),
      scope: known?.scope ?? (await this.#add({ actor: '', scope })),
    }
  }

  /** The names of these events' actors and scopes, less those that are erased. */
  usedBy(events: readonly { actor: string; scope: string }[]): Promise<SaltedName[]> {
    const ids = unique(events.flatMap(({ actor, scope }) => [actor, scope]))
    return this.#select(this.dialect.oneOf('id', ids))
  }

  all(): Promise<SaltedName[]> {
    return this.#select(eb.lit(true))
  }

  /**
   * The ids of the names that go with a scope: those of the scopes within it, and for a whole tenant
   * those of its actors. An actor with the user's name in its own goes too, unless it has also acted
   * from another scope, as it may in the event that is `pending`.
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
    await this.sql
      .deleteFrom('names')
      .where('tenant', '=', this.tenant)
      .where(this.dialect.oneOf('id', ids))
      .execute()
  }

  /** A name that the log knows already, under any id, is passed over. */
  async insert({ id, salt, actor, scope }: SaltedName): Promise<void> {
    await this.sql
      .insertInto('names')
      .values({ tenant: this.tenant, id, salt, actor, ...toScopeColumns(scope) })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  }

  async #add(name: Name): Promise<string> {
    const salt = newSalt()
    const id = nameId(salt, name)
    await this.insert({ ...name, id, salt })
    return id
  }

  async #select(condition: Expression<SqlBool>): Promise<SaltedName[]> {
    const rows = await this.sql
      .selectFrom('names')
      .selectAll()
      .where('tenant', '=', this.tenant)
      .where(condition)
      .execute()
    return rows.map((row) => ({
      id: row.id,
      salt: row.salt,
      actor: row.actor,
      scope: toScope(row),
    }))
  }
}
