import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely'
import { idsOf } from '../../model/collections.ts'
import type { Kind, Memory } from '../../model/memory/memory.ts'
import type { Selector, ShelfFilter } from '../../model/rules/selector.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import { scopeIs, spelledOut } from '../sql/scope-columns.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import { hasTag, isNoDuplicate, type Taggers } from './duplicates.ts'
import { IS_EVENTFUL } from './eventful.ts'
import type { PageRequest, ShelfSlot } from './memories.ts'
import { IS_NOT_OLD } from './old-versions.ts'
import { isNotFrom } from './refs.ts'
import type { MemoryRow, MemorySchema } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { isOnChosen } from './shelf-choice.ts'

type Condition = Expression<SqlBool>

export type Aged = Pick<Memory, 'id' | 'kind' | 'importance' | 'observedAt'>

export type Counted = Omit<Aged, 'id'> & Pick<MemoryRow, 'seq' | 'shelf'> & { isEventful: number }

export interface Age {
  recordedBy: Instant
  observedBy?: Instant | undefined
}

interface Wanted {
  kinds?: readonly Kind[]
  /** Memories of this importance count as of those kinds. */
  orImportance?: number
  ids?: readonly string[]
  ref?: string
  exceptRef?: string
  withoutOldVersions?: boolean
  limit?: number
}

export interface ThreadExtent {
  turns: number
  last: number
}

export type StoredTurn = Pick<MemoryRow, 'id' | 'seq' | 'actor' | 'speaker' | 'digest'>

const eb = expressionBuilder<MemorySchema, 'memories'>()

/** Memory queries for governance, capture and views. Most have no index to use, and scan the given shelves. */
export class Selections extends Table<MemorySchema> {
  /** The slots of the memories that a shelf filter excludes. */
  caughtBy(shelves: readonly number[], { only, without }: ShelfFilter): Promise<ShelfSlot[]> {
    return this.#on(shelves)
      .select(['shelf', 'slot'])
      .where(eb.or([this.#picksAny(without), only ? eb.not(this.#picksAny(only)) : eb.lit(false)]))
      .execute()
  }

  /** The memories that match a selector, among all that these shelves' memories cite, transitively and on any shelf. */
  evidenceFor(
    shelves: readonly number[],
    selectors: readonly Selector[],
  ): Promise<Pick<MemoryRow, 'id' | 'shelf'>[]> {
    const evidence = sql<string>`(
      with recursive evidence (id) as (
        select cited from citations
        where tenant = ${this.tenant} and cut_at is null and citing in ${this.#on(shelves).select('id')}
        union
        select cited from evidence cross join citations
        where tenant = ${this.tenant} and cut_at is null and citing = evidence.id
      )
      select id from evidence
    )`
    return this.#all()
      .select(['id', 'shelf'])
      .where('id', 'in', evidence)
      .where(this.#picksAny(selectors))
      .execute()
  }

  /** The ids of the matching memories that were recorded by `recordedBy` or, if given, observed by `observedBy`. */
  async olderThan(
    shelves: readonly number[],
    selector: Selector,
    { recordedBy, observedBy }: Age,
    taggers?: Taggers,
  ): Promise<string[]> {
    const isSaid = observedBy === undefined ? eb.lit(false) : eb('observed_at', '<=', observedBy)
    const rows = await this.#on(shelves)
      .select('id')
      .where(this.#picks(selector, taggers))
      .where(eb.or([eb('recorded_at', '<=', recordedBy), isSaid]))
      .orderBy('seq')
      .execute()
    return idsOf(rows)
  }

  /** The ids of the memories recorded in the interval (`after`, `until`]. */
  async recordedIn(
    shelves: readonly number[],
    { after, until }: { after: Instant; until: Instant },
  ): Promise<string[]> {
    const rows = await this.#on(shelves)
      .select('id')
      .where('recorded_at', '>', after)
      .where('recorded_at', '<=', until)
      .orderBy('seq')
      .execute()
    return idsOf(rows)
  }

  /** The ids of what an actor has written since a time, on these shelves or from them. */
  async writtenBy(shelves: readonly number[], actor: string, since: Instant): Promise<string[]> {
    const rows = await this.#all()
      .select('id')
      .where(eb.or(['shelf', 'written_from'].map((by) => this.dialect.oneOf(by, shelves))))
      .where('actor', '=', actor)
      .where('recorded_at', '>=', since)
      .orderBy('seq')
      .execute()
    return idsOf(rows)
  }

  /** The fields that determine each memory's temperature, newest first. */
  async agesOf(
    choice: ShelfChoice,
    { kinds, orImportance = 0, ids, ref, exceptRef, withoutOldVersions, limit }: Wanted = {},
  ): Promise<Aged[]> {
    const rows = await this.#all()
      .select(['id', 'kind', 'importance', 'observed_at'])
      .where(isOnChosen(this.dialect, this.tenant, choice))
      .where(
        kinds
          ? eb.or([this.dialect.oneOf('kind', kinds), sql<SqlBool>`importance = ${orImportance}`])
          : eb.lit(true),
      )
      .where(withoutOldVersions ? IS_NOT_OLD : eb.lit(true))
      .where(ids ? this.dialect.oneOf('id', ids) : eb.lit(true))
      .where(ref ? eb('ref', '=', ref) : eb.lit(true))
      .where(exceptRef ? isNotFrom(exceptRef) : eb.lit(true))
      .orderBy('seq', 'desc')
      .$if(limit !== undefined, (all) => all.limit(limit ?? 0))
      .execute()
    return rows.map(({ observed_at, ...row }) => ({ ...row, observedAt: observed_at }))
  }

  /** What a census needs of each memory. */
  roll(
    shelves: readonly number[],
    { knownAt, begunBy }: Pick<PageRequest, 'knownAt' | 'begunBy'>,
  ): Promise<Counted[]> {
    return this.#on(shelves)
      .select(['seq', 'shelf', 'kind', 'importance', 'observed_at as observedAt'])
      .select(sql<number>`case when ${IS_EVENTFUL} then 1 else 0 end`.as('isEventful'))
      .where('recorded_at', '<=', knownAt)
      .where('valid_from', '<=', begunBy ?? Number.MAX_SAFE_INTEGER)
      .where(isNoDuplicate(knownAt))
      .execute()
  }

  async anchored(shelves: readonly number[]): Promise<{ id: string; anchors: string[] }[]> {
    const rows = await this.selectFrom('memories')
      .select(['id', 'anchors'])
      .where(this.dialect.oneOf('shelf', shelves))
      .where('anchors', 'is not', null)
      .execute()
    return rows.map(({ id, anchors }) => ({ id, anchors: parseStored(anchors ?? '[]') }))
  }

  /** The latest turns of a thread, oldest first, without their text. */
  async turnsOf(scope: LocalScope, thread: string, limit: number): Promise<StoredTurn[]> {
    const values = { scope: spelledOut(scope), thread, limit }
    const rows = await this.prepared(
      'selections.turnsOf',
      values,
      ({ tenant, scope, thread, limit }) =>
        this.#turns(tenant, scope, thread)
          .select(['id', 'seq', 'actor', 'speaker', 'digest'])
          .orderBy('seq', 'desc')
          .limit(limit),
    )
    return rows.reverse()
  }

  /** How many turns a thread has, and the number of the last. */
  async extentOf(scope: LocalScope, thread: string): Promise<ThreadExtent> {
    const [row] = await this.prepared(
      'selections.extentOf',
      { scope: spelledOut(scope), thread },
      ({ tenant, scope, thread }) =>
        this.#turns(tenant, scope, thread).select(({ fn }) => [
          fn.countAll<number>().as('turns'),
          fn.max('seq').as('last'),
        ]),
    )
    return { turns: row?.turns ?? 0, last: row?.last ?? 0 }
  }

  /** The ids of the turns just before a given turn, on the same shelf and in the same thread, oldest first. */
  async turnsBefore(
    shelf: number,
    { thread = '', seq }: Pick<Memory, 'thread' | 'seq'>,
    limit: number,
  ): Promise<string[]> {
    const rows = await this.prepared(
      'selections.turnsBefore',
      { shelf, thread, seq, limit },
      ({ seq, limit, ...place }) =>
        this.sql
          .selectFrom('memories')
          .select('id')
          .where((eb) => eb.and({ ...place, kind: sql.lit('turn' as const) }))
          .where('seq', '<', seq)
          .orderBy('seq', 'desc')
          .limit(limit),
    )
    return idsOf(rows).reverse()
  }

  /** The numbers of the quotes that make no claim, the important and then the newest first. */
  async statementsOn(shelves: readonly number[], limit: number): Promise<number[]> {
    const rows = await this.#on(shelves)
      .select('seq')
      .where('form_type', '=', 'quote')
      .where('claim_count', '=', 0)
      .orderBy('importance', 'desc')
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute()
    return rows.map(({ seq }) => seq)
  }

  /** The ids of the newest memories of some kinds that have no form and make no claim. */
  async notesOn(
    shelves: readonly number[],
    kinds: readonly Kind[],
    limit: number,
  ): Promise<string[]> {
    const rows = await this.#on(shelves)
      .select('id')
      .where(this.dialect.oneOf('kind', kinds))
      .where(IS_NOT_OLD)
      .where('form_type', 'is', null)
      .where('claim_count', '=', 0)
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute()
    return idsOf(rows)
  }

  /** A subject's keys that have claims on these shelves, most recently claimed first. */
  async keysOf(
    shelves: readonly number[],
    subject: string,
    { knownAt, limit, isPresent = false }: { knownAt: Instant; limit: number; isPresent?: boolean },
  ): Promise<string[]> {
    const rows = await this.#claims(shelves)
      .select('key')
      .where(isPresent ? IS_NOT_OLD : eb.lit(true))
      .where('subject', '=', subject)
      .where('claims.recorded_at', '<=', knownAt)
      .groupBy('key')
      .orderBy(({ fn }) => fn.max('claims.seq'), 'desc')
      .limit(limit)
      .execute()
    return rows.map(({ key }) => key)
  }

  /** As `keysOf`, for all subjects. */
  factsOn(shelves: readonly number[], limit: number): Promise<{ subject: string; key: string }[]> {
    return this.#claims(shelves)
      .select(['subject', 'key'])
      .groupBy(['subject', 'key'])
      .orderBy(({ fn }) => fn.max('claims.seq'), 'desc')
      .limit(limit)
      .execute()
  }

  async hasAuthor(actor: string): Promise<boolean> {
    const rows = await this.#all().select('seq').where('actor', '=', actor).limit(1).execute()
    return rows.length > 0
  }

  #claims(shelves: readonly number[]) {
    return this.sql
      .selectFrom('memories')
      .innerJoin('claims', (join) =>
        join.onRef('claims.tenant', '=', 'memories.tenant').onRef('claims.memory', '=', 'id'),
      )
      .where('memories.tenant', '=', this.tenant)
      .where(this.dialect.oneOf('shelf', shelves))
      .where(sql<SqlBool>`claim_count > 0`)
  }

  #turns(tenant: string, scope: Parameters<typeof scopeIs>[0], thread: string) {
    const shelves = this.sql
      .selectFrom('shelves')
      .select('shelves.id')
      .where('shelves.tenant', '=', tenant)
      .where(scopeIs(scope))
    return this.sql
      .selectFrom('memories')
      .where((eb) => eb.and({ tenant, thread, kind: sql.lit('turn' as const) }))
      .where(this.dialect.among('shelf', shelves))
  }

  #picksAny(selectors: readonly Selector[]): Condition {
    return eb.or(selectors.map((selector) => this.#picks(selector)))
  }

  #picks({ kinds, origins, tags }: Selector, taggers?: Taggers): Condition {
    const { dialect } = this
    return eb.and([
      kinds ? dialect.oneOf('kind', kinds) : eb.lit(true),
      origins ? dialect.oneOf('origin', origins) : eb.lit(true),
      tags ? eb.or(tags.map((tag) => hasTag(dialect, tag, taggers))) : eb.lit(true),
    ])
  }

  #on(shelves: readonly number[]) {
    return this.#all().where(this.dialect.oneOf('shelf', shelves))
  }

  #all() {
    return this.selectFrom('memories')
  }
}
