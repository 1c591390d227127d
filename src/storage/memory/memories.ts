import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely'
import type { Filter } from '../../model/filter.ts'
import type { Form, Outline } from '../../model/memory.ts'
import type { Instant } from '../../model/time.ts'
import type { TenantTime } from '../../model/timekeeping.ts'
import { parseStored } from '../stored-json.ts'
import { Table } from '../table.ts'
import { ADDED_TAGS, hasTag, isNoDuplicate } from './duplicates.ts'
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
import type { MemoryRow, MemorySchema } from './schema.ts'

type Condition = Expression<SqlBool>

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
  /** Leaves out those that can only be `current`. */
  onlyEventful?: boolean
  /** Leaves out the duplicates that are kept in reserve. */
  withoutDuplicates?: boolean
  before: number | undefined
  limit: number
}

const eb = expressionBuilder<MemorySchema, 'memories'>()

/** Spelled as its partial index is, so that the planner can match them. */
const IS_TIME_LIMITED = sql<SqlBool>`(valid_until is not null or valid_from > recorded_at)`

const BYTES = sql<number>`octet_length(text) + octet_length(metadata)`.as('bytes')

function isFrom(ref: string): Condition {
  const ofPart = `${ref}#`
  return sql<SqlBool>`(ref = ${ref} or substr(ref, 1, length(${ofPart})) = ${ofPart})`
}

export class Memories extends Table<MemorySchema> {
  async insert(memories: readonly StoredMemory[]): Promise<void> {
    const rows = memories.map((memory) => toMemoryRow(this.tenant, memory))
    await this.insertRows('memories', rows, (some) => this.sql.insertInto('memories').values(some))
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.sql
      .deleteFrom('memories')
      .where('tenant', '=', this.tenant)
      .where(this.dialect.oneOf('id', ids))
      .execute()
  }

  byIds(ids: readonly string[]): Promise<StoredMemory[]> {
    return this.#load('memories.id', ids)
  }

  byDigests(digests: readonly string[], observedAt?: readonly Instant[]): Promise<StoredMemory[]> {
    return this.#load('digest', digests, observedAt)
  }

  /** In the order given. */
  async bySeqs(seqs: readonly number[]): Promise<StoredMemory[]> {
    const places = new Map(seqs.map((seq, place) => [seq, place]))
    const placeOf = ({ memory }: StoredMemory): number => places.get(memory.seq) ?? 0
    return (await this.#load('seq', seqs)).sort((a, b) => placeOf(a) - placeOf(b))
  }

  /** Where memories lie, without their text. */
  async filings(
    by: 'id' | 'shelf' | 'written_from',
    values: readonly (string | number)[],
    filter: Filter = {},
  ): Promise<FiledId[]> {
    if (values.length === 0) return []
    const rows = await this.sql
      .selectFrom('memories')
      .select(['id', 'shelf', 'slot', 'written_from', 'digest'])
      .where('tenant', '=', this.tenant)
      .where(this.dialect.oneOf(by, values))
      .where(eb.and(this.#conditions(filter)))
      .execute()
    return rows.map((row) => ({ id: row.id, ...toFiling(row) }))
  }

  /** Those of these memories that have a form. */
  async formsOf(ids: readonly string[]): Promise<Formed[]> {
    if (ids.length === 0) return []
    const rows = await this.sql
      .selectFrom('memories')
      .select(['id', 'form'])
      .where('tenant', '=', this.tenant)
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
   * The slots of the memories that cannot be recalled at `validAt`: not valid yet, or expired and
   * no turn. From the last commit on, only those with a time limit can be, and they have an index.
   */
  invalidAt(
    shelves: readonly number[],
    validAt: Instant,
    { lastCommitAt, timekeeping }: TenantTime,
  ): Promise<ShelfSlot[]> {
    // As `trueStart` has it.
    const begunAnyway = timekeeping.setbacks
      .filter(({ countsFrom }) => countsFrom <= validAt)
      .map(({ foundAt, until }) =>
        eb.and([
          eb.between('recorded_at', eb.ref('valid_from'), until),
          eb('valid_from', '>', foundAt),
        ]),
      )
    const isEarly = eb.and([eb('valid_from', '>', validAt), eb.not(eb.or(begunAnyway))])
    const expired = eb.and([eb('valid_until', '<=', validAt), eb('kind', '!=', 'turn')])
    return this.sql
      .selectFrom('memories')
      .select(['shelf', 'slot'])
      .where('tenant', '=', this.tenant)
      .where(this.dialect.oneOf('shelf', shelves))
      .where(validAt >= lastCommitAt ? IS_TIME_LIMITED : eb.lit(true))
      .where(eb.or([isEarly, expired]))
      .execute()
  }

  /** Those of these memories that pass the filter, without their text. */
  async outlines(
    by: 'id' | 'seq',
    values: readonly (string | number)[],
    filter: Filter = {},
  ): Promise<(Outline & ShelfSlot)[]> {
    if (values.length === 0) return []
    const rows = await this.#withReaders(this.tenant, `memories.${by}`, values)
      .select(['memories.id', 'shelf', 'slot', ...OUTLINE_COLUMNS])
      .where(eb.and(this.#conditions(filter)))
      .execute()
    return rows.map((row) => ({ ...toOutline(row), shelf: row.shelf, slot: row.slot }))
  }

  /** The newest memory on these shelves that the store had learned by `knownAt`, or 0. */
  async lastKnown(shelves: readonly number[], knownAt: Instant): Promise<number> {
    const [last] = await this.page({ shelves, filter: {}, knownAt, before: undefined, limit: 1 })
    return last?.seq ?? 0
  }

  /** Newest first, with each memory's size, so that a page can be cut before it is loaded. */
  page(request: PageRequest): Promise<Sized[]> {
    const { shelves, filter, form, ids, onlyEventful, knownAt, begunBy, limit } = request
    const { before = Number.MAX_SAFE_INTEGER } = request
    return this.sql
      .selectFrom('memories')
      .select(['seq', BYTES])
      .where('tenant', '=', this.tenant)
      .where(shelves ? this.dialect.oneOf('shelf', shelves) : eb.lit(true))
      .where('seq', '<', before)
      .where(form ? eb('form_type', '=', form) : eb.lit(true))
      .where(ids ? this.dialect.oneOf('id', ids) : eb.lit(true))
      .where(onlyEventful ? IS_EVENTFUL : eb.lit(true))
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
    return this.sql
      .selectFrom('memories')
      .select(['seq', BYTES])
      .where('tenant', '=', this.tenant)
      .where(shelves ? this.dialect.oneOf('shelf', shelves) : eb.lit(true))
      .where('seq', '>', seq)
      .where('recorded_at', '<=', knownAt)
      .orderBy('seq')
      .limit(limit)
      .execute()
  }

  /** Newest first. */
  sizes(seqs: readonly number[]): Promise<Sized[]> {
    return this.sql
      .selectFrom('memories')
      .select(['seq', BYTES])
      .where('tenant', '=', this.tenant)
      .where(this.dialect.oneOf('seq', seqs))
      .orderBy('seq', 'desc')
      .execute()
  }

  async count(shelves: readonly number[]): Promise<number> {
    const { count } = await this.sql
      .selectFrom('memories')
      .select(eb.fn.countAll<number>().as('count'))
      .where('tenant', '=', this.tenant)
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
      ...tags.map((tag) => hasTag(dialect, tag)),
      ...Object.entries(metadata).map(([name, value]) => dialect.hasField('metadata', name, value)),
    ]
    return conditions.filter((condition) => condition !== false)
  }

  async #load(
    by: string,
    values: readonly (string | number)[],
    times?: readonly Instant[],
  ): Promise<StoredMemory[]> {
    if (values.length === 0) return []
    const name = `memories by ${by}${times ? ' and time' : ''}`
    const rows = await this.prepared(name, { values, times }, (given) =>
      this.#withReaders(given.tenant, by, given.values)
        .selectAll('memories')
        .where(times ? this.dialect.oneOf('observed_at', given.times ?? []) : eb.lit(true)),
    )
    return rows.map(toStoredMemory)
  }

  #withReaders(tenant: string, by: string, values: readonly (string | number)[]) {
    return this.sql
      .selectFrom('memories')
      .innerJoin('shelves', (join) =>
        join.onRef('shelves.tenant', '=', 'memories.tenant').onRef('shelves.id', '=', 'shelf'),
      )
      .leftJoin('shelves as sources', (join) =>
        join
          .onRef('sources.tenant', '=', 'memories.tenant')
          .onRef('sources.id', '=', 'written_from'),
      )
      .select(['shelves.scope_user', 'shelves.scope_project', 'shelves.scope_agent'])
      .select(['shelves.scope_session', 'shelves.private', ADDED_TAGS.as('added_tags')])
      .select(['sources.scope_user as from_user', 'sources.scope_project as from_project'])
      .select(['sources.scope_agent as from_agent', 'sources.scope_session as from_session'])
      .where('memories.tenant', '=', tenant)
      .where(this.dialect.oneOf(by, values))
  }
}
