import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely'
import { chunks, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { Moment } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'
import { chosenRows, type ShelfChoice } from './shelf-choice.ts'
import type { TenantState } from './tenants.ts'

// These must be written exactly as in their partial indexes, so that the planner uses those.
export const IS_NOT_OLD = sql<SqlBool>`is_old_version = 0`
export const IS_NOT_FOLLOWED = sql<SqlBool>`followed_by is null`

/** Whether a read at this moment may skip old versions. Never after a clock setback, which may have misordered them. */
export function isPresent(
  { lastCommitAt, timekeeping }: TenantState,
  { validAt, knownAt }: Pick<Moment, 'validAt' | 'knownAt'>,
): boolean {
  return Math.min(validAt, knownAt) >= lastCommitAt && timekeeping.setbacks.length === 0
}

/** The slots of one shelf. */
export interface Slots {
  shelf: number
  slots: number[]
}

const CLAIMS_AT_ONCE = 200

const eb = expressionBuilder<MemorySchema, never>()

/**
 * Flags the claims that later claims have superseded for good, and the memories that make only such claims, so that
 * reads of the present can skip them. A missing flag only costs time, but a wrong flag would hide a claim. So every
 * table whose changes could invalidate a flag calls `reconsider`.
 */
export class OldVersions extends Table<MemorySchema> {
  /** The topics with more than `most` unflagged claims. `among` limits this to topics with a claim after that number. */
  async crowdedTopics(most: number, among?: { after: number }): Promise<string[]> {
    const claims = this.selectFrom('claims').select('topic')
    const rows = await claims
      .where(IS_NOT_FOLLOWED)
      .where(
        among ? this.dialect.among('topic', claims.where('seq', '>', among.after)) : eb.lit(true),
      )
      .groupBy('topic')
      .having(({ fn }) => fn.countAll(), '>', most)
      .execute()
    return rows.map(({ topic }) => topic)
  }

  async note(found: readonly { old: Claim; follower: Claim }[]): Promise<void> {
    for (const some of chunks(found, CLAIMS_AT_ONCE)) {
      for (const { old, follower } of some) {
        this.send('claims.followed', { seq: old.seq, by: follower.memory }, ({ tenant, seq, by }) =>
          this.sql
            .updateTable('claims')
            .set({ followed_by: by })
            .where((eb) => eb.and({ tenant, seq })),
        )
      }
      const ids = unique(some.map(({ old }) => old.memory))
      this.send('memories.old', { ids }, ({ tenant, ids }) =>
        this.sql
          .updateTable('memories')
          .set({ is_old_version: sql.lit(1) })
          .where('tenant', '=', tenant)
          .where(this.dialect.oneOf('id', ids))
          // A turn is still recalled after its claims are superseded.
          .where('kind', '!=', sql.lit('turn' as const))
          .where(
            sql<SqlBool>`claim_count = (
              select count(followed_by) from claims
              where claims.tenant = ${tenant} and claims.memory = memories.id
            )`,
          ),
      )
      await this.transaction.giveWay()
    }
  }

  /** Clears the flags that depend on these memories, or on their quotes, which inherit their marks. */
  reconsider(memories: readonly string[]): void {
    if (memories.length === 0) return
    const ids = unique(memories)
    for (const end of ['memory', 'followed_by']) {
      this.#takeBack(`by ${end}`, ids, (given) => this.dialect.oneOf(end, given.values))
      this.#takeBack(`by cited ${end}`, ids, (given) =>
        this.dialect.among(
          end,
          this.sql
            .selectFrom('citations')
            .select('citing')
            .where('citations.tenant', '=', given.tenant)
            .where(this.dialect.oneOf('cited', given.values)),
        ),
      )
    }
  }

  /** Clears the flags of a key's claims. Erased claims are included, since their key is unknown. */
  reconsiderKey(key: string): void {
    this.#takeBack('by key', [key, ''], (given) => this.dialect.oneOf('key', given.values))
  }

  /**
   * For each shelf that has old versions, the slots of its other memories with claims. The slots are read as one
   * string, because drivers are slow with many rows.
   */
  async currentClaimants(choice: ShelfChoice): Promise<Slots[]> {
    const rows = await this.prepared(`current claimants by ${choice.by}`, { choice }, (given) => {
      const claimants = (isOld: 0 | 1) =>
        this.sql
          .selectFrom('memories')
          .where('tenant', '=', given.tenant)
          .where('shelf', '=', sql.ref<number>('chosen.id'))
          .where(sql<SqlBool>`claim_count > 0 and is_old_version = ${sql.lit(isOld)}`)
      const slots = sql<string | null>`string_agg(cast(slot as text), ',')`.as('slots')
      return this.sql
        .selectFrom(
          chosenRows(this.dialect, given.tenant, given.choice).select('chosen.id').as('chosen'),
        )
        .select(['chosen.id as shelf', claimants(0).select(slots).as('slots')])
        .where(
          sql<SqlBool>`${claimants(1).select('slot').orderBy('slot').limit(sql.lit(1))} is not null`,
        )
    })
    return rows.map(({ shelf, slots }) => ({ shelf, slots: JSON.parse(`[${slots ?? ''}]`) }))
  }

  #takeBack(
    name: string,
    values: readonly string[],
    picks: (given: { tenant: string; values: readonly string[] }) => Expression<SqlBool>,
  ): void {
    const isNoted = sql<SqlBool>`followed_by is not null`
    this.send(`memories.notOld ${name}`, { values }, (given) => {
      const claimants = this.sql
        .selectFrom('claims')
        .select('memory')
        .where('claims.tenant', '=', given.tenant)
        .where(picks(given))
        .where(isNoted)
      return this.sql
        .updateTable('memories')
        .set({ is_old_version: sql.lit(0) })
        .where('tenant', '=', given.tenant)
        .where(this.dialect.among('id', claimants))
    })
    this.send(`claims.notFollowed ${name}`, { values }, (given) =>
      this.sql
        .updateTable('claims')
        .set({ followed_by: sql.lit(null) })
        .where('tenant', '=', given.tenant)
        .where(picks(given))
        .where(isNoted),
    )
  }
}
