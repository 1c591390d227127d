import { sql } from 'kysely'
import type { LocalScope } from '../../model/scope.ts'
import { DAY, type Instant } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import { scopeWithin, toScope, toScopeColumns } from '../sql/scope-columns.ts'
import { Table } from '../sql/table.ts'
import type { AuditSchema } from './schema.ts'

/** How long deliveries are kept. */
export const DELIVERIES_KEPT = DAY

/** Only this many of a reader's latest deliveries are read. */
const MOST_DELIVERIES = 1000

/** No index covers an actor's deliveries across users, so that query scans this many of the tenant's latest. */
const MOST_ACROSS_USERS = 2000

/** Something that a caller was shown: memories, or an external text. */
export interface Delivered {
  id: string
  at: Instant
  actor: string
  scope: LocalScope
  memories: readonly string[]
  /** Empty unless this is an external text. */
  fingerprint: string
}

/** What each caller was shown recently. The chain has the same ids, but no index by reader. Erasable. */
export class Deliveries extends Table<AuditSchema> {
  /** Idempotent: existing rows are skipped. */
  add(deliveries: readonly Delivered[]): void {
    if (!deliveries[0]) return
    this.dropOld(deliveries[0].at)
    const rows = deliveries.map(({ id, at, actor, scope, memories, fingerprint }) => ({
      tenant: this.tenant,
      at,
      id,
      actor,
      ...toScopeColumns(scope),
      memories: memories.join(' '),
      fingerprint,
    }))
    this.insertRows('deliveries', rows, (some) =>
      this.sql
        .insertInto('deliveries')
        .values(some)
        .onConflict((conflict) => conflict.doNothing()),
    )
  }

  dropOld(clock: Instant): void {
    this.send('deliveries.dropOld', { until: clock - DELIVERIES_KEPT }, ({ tenant, until }) =>
      this.sql.deleteFrom('deliveries').where('tenant', '=', tenant).where('at', '<', until),
    )
  }

  /** An actor's deliveries, newest first, in one flight: those for `user` (default: any user), and those with no user. */
  async to(actor: string, user: string | undefined, clock: Instant): Promise<Delivered[]> {
    const since = clock - DELIVERIES_KEPT
    const ofUser = (user: string) =>
      this.prepared('deliveries.ofUser', { actor, user, since }, (given) =>
        this.#latest(given, MOST_DELIVERIES)
          .selectAll()
          .where('actor', '=', given.actor)
          .where('scope_user', '=', given.user),
      )
    const ofAnyUser = () =>
      this.prepared('deliveries.ofAnyUser', { actor, since }, (given) =>
        this.sql
          .selectFrom(this.#latest(given, MOST_ACROSS_USERS).selectAll().as('latest'))
          .selectAll()
          .where('actor', '=', given.actor)
          .where('scope_user', '!=', ''),
      )
    const rows = await together([ofUser(''), user === undefined ? ofAnyUser() : ofUser(user)])
    return rows
      .flat()
      .sort((a, b) => b.at - a.at)
      .map((row) => ({
        id: row.id,
        at: row.at,
        actor,
        scope: toScope(row),
        memories: row.memories === '' ? [] : row.memories.split(' '),
        fingerprint: row.fingerprint,
      }))
  }

  async removeWithin(scope: LocalScope): Promise<void> {
    await this.deleteFrom('deliveries').where(scopeWithin(scope)).execute()
  }

  #latest({ tenant, since }: { tenant: string; since: Instant }, limit: number) {
    return this.sql
      .selectFrom('deliveries')
      .where('tenant', '=', tenant)
      .where('at', '>=', since)
      .orderBy('at', 'desc')
      .limit(sql.lit(limit))
  }
}
