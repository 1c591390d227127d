import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely'
import { chunks, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { Moment } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'
import { chosenRows, type ShelfChoice } from './shelf-choice.ts'
import type { TenantState } from './tenants.ts'

// These are spelled as their partial indexes are, so that the planner can match them.
export const IS_NOT_OLD = sql<SqlBool>`is_old_version = 0`
export const IS_NOT_FOLLOWED = sql<SqlBool>`followed_by is null`

/** Whether a read at this moment can pass over the old versions. A wrong clock may have put them out of order. */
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
 * Notes on the claims that have no bearing on the present, and on the memories that make no others.
 * A missing note only costs time. A wrong one would hide a claim, so each change that could make one
 * wrong takes it back, in the table that makes the change.
 */
export class OldVersions extends Table<MemorySchema> {
  /** Those of the topics, or of all, that have more than so many claims with no note. */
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
          // A turn is delivered also when its claims no longer hold.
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

  /** Takes back the notes that rest on these memories, or on the quotes that have their marks. */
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

  /** An erased claim has no key, and may have had this one. */
  reconsiderKey(key: string): void {
    this.#takeBack('by key', [key, ''], (given) => this.dialect.oneOf('key', given.values))
  }

  /**
   * For each shelf that has old versions, the slots of the other memories that make claims. They come
   * as one text, since a driver takes longer over many rows.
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
