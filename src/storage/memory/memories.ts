import type { Compilable } from 'kysely'
import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely'
import type { Filter } from '../../model/memory/filter.ts'
import type { Form, Outline } from '../../model/memory/memory.ts'
import type { Instant } from '../../model/time.ts'
import type { Setback } from '../../model/timekeeping.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import { hasTag, isNoDuplicate } from './duplicates.ts'
import { IS_EVENTFUL } from './eventful.ts'
import {
  type Filing,
  OUTLINE_COLUMNS,
  type StoredMemory,
  toFiling,
  toMemoryRow,
  toOutline,
  toStoredMemory,
} from './memory-row.ts'
import { IS_NOT_OLD } from './old-versions.ts'
import { isFrom, isNotFrom } from './refs.ts'
import type { MemoryRow, MemorySchema } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { isOnChosen } from './shelf-choice.ts'
import { withReaders } from './with-readers.ts'

type Condition = Expression<SqlBool>

type Filterable<Row> = Compilable<Row> & { where(condition: Condition): Compilable<Row> }

export interface FiledId extends Filing {
  id: string
}

export type Formed = Pick<Outline, 'id' | 'form'>

export type ShelfSlot = Pick<Filing, 'shelf' | 'slot'>

export interface Sized {
  seq: number
  bytes: number
}

export interface PageRequest {
  /** Every shelf of the tenant, if absent. */
  shelves: readonly number[] | undefined
  filter: Filter
  knownAt: Instant
  /** Leaves out what became valid later. */
  begunBy?: Instant
  form?: Form['type']
  ids?: readonly string[] | undefined
  idPrefix?: string | undefined
  /** Leaves out the memories that can only be `current` (see `IS_EVENTFUL`). */
  onlyEventful?: boolean
  /** Leaves out the memories that are hidden as duplicates. */
  withoutDuplicates?: boolean
  withoutOldVersions?: boolean
  before: number | undefined
  limit: number
}

const eb = expressionBuilder<MemorySchema, 'memories'>()

/** Must be written exactly as in its partial index, so that the planner uses that index. */
const IS_TIME_LIMITED = sql<SqlBool>`(valid_until is not null or valid_from > recorded_at)`

const BYTES = sql<number>`octet_length(text) + octet_length(metadata)`.as('bytes')

export class Memories extends Table<MemorySchema> {
  /** The ids of the memories that this transaction has made. */
  readonly journal = new Set<string>()

  insert(memories: readonly StoredMemory[]): void {
    for (const { memory } of memories) this.journal.add(memory.id)
    const rows = memories.map((memory) => toMemoryRow(this.tenant, memory))
    this.insertRows('memories', rows, (some) => this.sql.insertInto('memories').values(some))
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.removeAmong('memories', 'id', ids)
  }

  async byIds(ids: readonly string[]): Promise<StoredMemory[]> {
    if (ids.length === 0) return []
    const rows = await this.prepared('memories by id', { ids }, ({ tenant, ids }) =>
      withReaders(this.sql, tenant)
        .selectAll('memories')
        .where(this.dialect.oneOf('memories.id', ids)),
    )
    return rows.map(toStoredMemory)
  }

  /** The numbers of the memories with these digests and, if `observedAt` is given, one of those observation times. */
  async withDigests(
    digests: readonly string[],
    observedAt?: readonly Instant[],
  ): Promise<number[]> {
    if (digests.length === 0) return []
    const { sql, dialect } = this
    const all = (tenant: string) =>
      sql.selectFrom('memories').select(['seq', 'digest']).where('tenant', '=', tenant)
    const rows = await (observedAt
      ? this.prepared('memories by digest and time', { digests, observedAt }, (given) =>
          all(given.tenant)
            .where(dialect.oneOf('digest', given.digests))
            .where(dialect.oneOf('observed_at', given.observedAt)),
        )
      : this.seek('memories by digest', { column: 'digest', values: digests }, all))
    return rows.map(({ seq }) => seq)
  }

  /** In the order given. */
  async bySeqs(seqs: readonly number[], filter: Filter = {}): Promise<StoredMemory[]> {
    if (seqs.length === 0) return []
    const rows = await this.#filtered('memories by seq', seqs, filter, (tenant, values) =>
      withReaders(this.sql, tenant).selectAll('memories').where(this.dialect.oneOf('seq', values)),
    )
    const places = new Map(seqs.map((seq, place) => [seq, place]))
    const placeOf = ({ seq }: MemoryRow): number => places.get(seq) ?? 0
    return rows.sort((a, b) => placeOf(a) - placeOf(b)).map(toStoredMemory)
  }

  /** The locations of memories, without their text. */
  async filings(
    by: 'id' | 'shelf' | 'written_from',
    values: readonly (string | number)[],
    filter: Filter = {},
  ): Promise<FiledId[]> {
    if (values.length === 0) return []
    const rows = await this.selectFrom('memories')
      .select(['id', 'shelf', 'slot', 'written_from', 'digest'])
      .where(this.dialect.oneOf(by, values))
      .where(eb.and(this.#conditions(filter)))
      .execute()
    return rows.map((row) => ({ id: row.id, ...toFiling(row) }))
  }

  /** Those of these memories that have a form. */
  async formsOf(ids: readonly string[]): Promise<Formed[]> {
    if (ids.length === 0) return []
    const rows = await this.selectFrom('memories')
      .select(['id', 'form'])
      .where(this.dialect.oneOf('id', ids))
      .where('form', 'is not', null)
      .execute()
    return rows.map(({ id, form }) => ({ id, form: parseStored<Form>(form ?? '') }))
  }

  /** Those of these memories that are turns of a thread, without their text. */
  turnsAmong(
    ids: readonly string[],
  ): Promise<Pick<MemoryRow, 'id' | 'seq' | 'thread' | 'speaker'>[]> {
    return this.sql
      .selectFrom('memories')
      .select(['id', 'seq', 'thread', 'speaker'])
      .where((eb) => eb.and({ tenant: this.tenant, kind: 'turn' }))
      .where(this.dialect.oneOf('id', ids))
      .where('thread', 'is not', null)
      .execute()
  }

  /** The numbers of the memories in a range of a shelf's slots, which is half-open. */
  async inSlots(shelf: number, from: number, until: number): Promise<number[]> {
    const rows = await this.sql
      .selectFrom('memories')
      .select('seq')
      .where((eb) => eb.and({ tenant: this.tenant, shelf }))
      .where(eb.between('slot', from, until - 1))
      .execute()
    return rows.map(({ seq }) => seq)
  }

  /**
   * The slots of the memories that cannot be recalled at `validAt`: not yet valid, or expired (turns excepted).
   * Unless `isPast`, only time-limited memories can match, and those have a partial index.
   */
  invalidAt(
    choice: ShelfChoice,
    { validAt, isPast }: { validAt: Instant; isPast: boolean },
    setbacks: readonly Setback[],
  ): Promise<ShelfSlot[]> {
    const counting = setbacks.filter(({ countsFrom }) => countsFrom <= validAt)
    const name = `memories invalid by ${choice.by} ${isPast} ${counting.length}`
    return this.prepared(name, { choice, validAt, setbacks: { ...counting } }, (given) => {
      // The SQL equivalent of `trueStart`.
      const begunAnyway = (Object.values(given.setbacks) as Setback[]).map(({ foundAt, until }) =>
        eb.and([
          eb.between('recorded_at', eb.ref('valid_from'), until),
          eb('valid_from', '>', foundAt),
        ]),
      )
      const isEarly = eb.and([eb('valid_from', '>', given.validAt), eb.not(eb.or(begunAnyway))])
      const isExpired = eb.and([
        eb('valid_until', '<=', given.validAt),
        eb('kind', '!=', sql.lit('turn' as const)),
      ])
      return this.sql
        .selectFrom('memories')
        .select(['shelf', 'slot'])
        .where('tenant', '=', given.tenant)
        .where(isOnChosen(this.dialect, given.tenant, given.choice))
        .where(isPast ? eb.lit(true) : IS_TIME_LIMITED)
        .where(eb.or([isEarly, isExpired]))
    })
  }

  /** Those of these memories that pass the filter, without their text. */
  async outlines(
    by: 'id' | 'seq',
    values: readonly (string | number)[],
    filter: Filter = {},
  ): Promise<(Outline & ShelfSlot)[]> {
    if (values.length === 0) return []
    const rows = await this.#filtered(`outlines by ${by}`, values, filter, (tenant, values) =>
      withReaders(this.sql, tenant)
        .select(['memories.id', 'shelf', 'slot', ...OUTLINE_COLUMNS])
        .where(this.dialect.oneOf(`memories.${by}`, values)),
    )
    return rows.map((row) => ({ ...toOutline(row), shelf: row.shelf, slot: row.slot }))
  }

  /** The newest memory on these shelves that the store had learned by `knownAt`, or 0. */
  async lastKnown(shelves: readonly number[], knownAt: Instant): Promise<number> {
    const [last] = await this.page({ shelves, filter: {}, knownAt, before: undefined, limit: 1 })
    return last?.seq ?? 0
  }

  /** Newest first, with each memory's size, so that a page can be cut before it is loaded. */
  page(request: PageRequest): Promise<Sized[]> {
    const { shelves, filter, form, ids, idPrefix, onlyEventful, knownAt, begunBy, limit } = request
    const { before = Number.MAX_SAFE_INTEGER } = request
    return this.selectFrom('memories')
      .select(['seq', BYTES])
      .where(shelves ? this.dialect.oneOf('shelf', shelves) : eb.lit(true))
      .where('seq', '<', before)
      .where(form ? eb('form_type', '=', form) : eb.lit(true))
      .where(ids ? this.dialect.oneOf('id', ids) : eb.lit(true))
      .where(
        idPrefix ? sql<SqlBool>`substr(id, 1, length(${idPrefix})) = ${idPrefix}` : eb.lit(true),
      )
      .where(onlyEventful ? IS_EVENTFUL : eb.lit(true))
      .where(request.withoutOldVersions ? IS_NOT_OLD : eb.lit(true))
      .where(request.withoutDuplicates ? isNoDuplicate(knownAt) : eb.lit(true))
      .where('recorded_at', '<=', knownAt)
      .where('valid_from', '<=', begunBy ?? Number.MAX_SAFE_INTEGER)
      .where(eb.and(this.#conditions(filter)))
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute()
  }

  /** Oldest first. Without `shelves`, those of the whole tenant. */
  after(
    seq: number,
    { shelves, knownAt, limit }: Omit<PageRequest, 'filter' | 'before'>,
  ): Promise<Sized[]> {
    return this.selectFrom('memories')
      .select(['seq', BYTES])
      .where(shelves ? this.dialect.oneOf('shelf', shelves) : eb.lit(true))
      .where('seq', '>', seq)
      .where('recorded_at', '<=', knownAt)
      .orderBy('seq')
      .limit(limit)
      .execute()
  }

  /** Newest first. */
  sizes(seqs: readonly number[]): Promise<Sized[]> {
    return this.selectFrom('memories')
      .select(['seq', BYTES])
      .where(this.dialect.oneOf('seq', seqs))
      .orderBy('seq', 'desc')
      .execute()
  }

  async count(shelves: readonly number[]): Promise<number> {
    const { count } = await this.selectFrom('memories')
      .select(eb.fn.countAll<number>().as('count'))
      .where(this.dialect.oneOf('shelf', shelves))
      .executeTakeFirstOrThrow()
    return count
  }

  #conditions(filter: Filter): Condition[] {
    const { kinds, tags = [], metadata = {}, since, until, actor, origin, thread, ref } = filter
    const { dialect } = this
    const conditions: (Condition | false)[] = [
      kinds !== undefined && kinds.length > 0 && dialect.oneOf('kind', kinds),
      since !== undefined && eb('observed_at', '>=', since),
      until !== undefined && eb('observed_at', '<', until),
      actor !== undefined && eb('actor', '=', actor),
      origin !== undefined && eb('origin', '=', origin),
      thread !== undefined && eb('thread', '=', thread),
      ref !== undefined && isFrom(ref),
      ...(filter.exceptRefs ?? []).map(isNotFrom),
      ...tags.map((tag) => hasTag(dialect, tag)),
      ...Object.entries(metadata).map(([name, value]) => dialect.hasField('metadata', name, value)),
    ]
    return conditions.filter((condition) => condition !== false)
  }

  /** Uses a prepared query, unless a filter makes the SQL vary. */
  #filtered<Row>(
    name: string,
    values: readonly (string | number)[],
    filter: Filter,
    build: (tenant: string, values: readonly (string | number)[]) => Filterable<Row>,
  ): Promise<Row[]> {
    const conditions = this.#conditions(filter)
    if (conditions.length > 0)
      return this.transaction.run(build(this.tenant, values).where(eb.and(conditions)).compile())
    return this.prepared(name, { values }, (given) => build(given.tenant, given.values))
  }
}
