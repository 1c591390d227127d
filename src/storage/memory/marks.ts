import { sql } from 'kysely'
import type { Lifting, Mark } from '../../model/marks/marks.ts'
import type { Instant, Moment, Period } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import type { ShelfSlot } from './memories.ts'
import { OldVersions } from './old-versions.ts'
import { flag, type MarkRow, type MemorySchema } from './schema.ts'
import type { ShelfChoice } from './shelf-choice.ts'
import { isOnChosen } from './shelf-choice.ts'

/** A mark, with the fields that let a recall exclude its memory before ranking. */
export interface PlacedMark extends ShelfSlot {
  mark: Mark
  /** The valid time from which the mark hides its memory from recall, if it does. */
  hidesFrom: Instant | undefined
}

export class Marks extends Table<MemorySchema> {
  /** The marks that this transaction has made or lifted, in that order. */
  readonly journal: Mark[] = []

  insert(marks: readonly PlacedMark[]): void {
    for (const { mark } of marks) this.journal.push(mark)
    const rows = marks.map((mark) => toRow(this.tenant, mark))
    this.insertRows('marks', rows, (some) => this.sql.insertInto('marks').values(some))
    this.#changed(marks.map(({ mark }) => mark))
  }

  /** The marks whose `end` column is one of `ids`, oldest first. */
  async find(end: 'memory' | 'other', ids: readonly string[]): Promise<Mark[]> {
    const rows = await this.seek(`marks by ${end}`, { column: end, values: ids }, (tenant) =>
      this.#all(tenant).selectAll(),
    )
    return oldestFirst(rows)
  }

  /** Like `find`, by memory number, so that it can share the flight that loads those memories. */
  async onSeqs(seqs: readonly number[]): Promise<Mark[]> {
    const rows = await this.prepared('marks.onSeqs', { seqs }, ({ tenant, seqs }) => {
      const ids = this.sql
        .selectFrom('memories')
        .select('id')
        .where('memories.tenant', '=', tenant)
        .where(this.dialect.oneOf('memories.seq', seqs))
      return this.#all(tenant).selectAll().where(this.dialect.among('memory', ids))
    })
    return oldestFirst(rows)
  }

  /** The marks that an actor has made or lifted since a time, oldest first. Scans all marks, or all within `on`. */
  async by(
    actor: string,
    since: Instant,
    on?: { shelves: readonly number[]; memories: readonly string[] },
  ): Promise<Mark[]> {
    const { dialect } = this
    const rows = await this.#all()
      .selectAll()
      .where(({ or, lit }) =>
        on
          ? or([dialect.oneOf('shelf', on.shelves), dialect.oneOf('memory', on.memories)])
          : lit(true),
      )
      .where(({ and, or, eb }) =>
        or([
          and([eb('actor', '=', actor), eb('recorded_at', '>=', since)]),
          and([eb('lifted_by', '=', actor), eb('lifted_at', '>=', since)]),
        ]),
      )
      .orderBy('seq')
      .execute()
    return rows.map(toMark)
  }

  /** The marks that any of these changes made moot, oldest first. Scans all of the tenant's marks. */
  async mootBy(changes: readonly Mark[]): Promise<Mark[]> {
    if (changes.length === 0) return []
    const found = this.#all()
      .selectAll()
      .where(this.dialect.oneOf('moot_by', seqsOf(changes)))
    return (await found.orderBy('seq').execute()).map(toMark)
  }

  /** The slots of the memories that a mark hides from recall. */
  hiddenAt(
    choice: ShelfChoice,
    { validAt, knownAt }: Pick<Moment, 'validAt' | 'knownAt'>,
  ): Promise<ShelfSlot[]> {
    return this.prepared(`marks hiding by ${choice.by}`, { choice, validAt, knownAt }, (given) =>
      this.#all(given.tenant)
        .select(['shelf', 'slot'])
        .where(isOnChosen(this.dialect, given.tenant, given.choice))
        .where('hides_from', '<=', given.validAt)
        .where('recorded_at', '<=', given.knownAt)
        .where(sql<boolean>`(lifted_at is null or lifted_at > ${given.knownAt})`),
    )
  }

  /** The marks that await review now, newest first. Without `shelves`, covers the whole tenant. */
  async open(
    shelves: readonly number[] | undefined,
    { clock, before, limit }: { clock: Instant; before: number; limit: number },
  ): Promise<Mark[]> {
    const rows = await this.#all()
      .selectAll()
      .$if(shelves !== undefined, (all) => all.where(this.dialect.oneOf('shelf', shelves ?? [])))
      .where('expires_at', '>', clock)
      .where('lifted_at', 'is', null)
      .where('seq', '<', before)
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute()
    return rows.map(toMark)
  }

  /** How many memories had a review item that expired undecided in this period. */
  async expired(shelves: readonly number[], { from, until }: Period): Promise<number> {
    const { count } = await this.#all()
      .select(sql<number>`count(distinct coalesce(other, memory))`.as('count'))
      .where(this.dialect.oneOf('shelf', shelves))
      .where('expires_at', '>', from)
      .where('expires_at', '<=', until)
      .where('lifted_at', 'is', null)
      .executeTakeFirstOrThrow()
    return count
  }

  async lift(marks: readonly Mark[], { at, outcome, actor, mootBy }: Lifting): Promise<void> {
    if (marks.length === 0) return
    for (const mark of marks) this.journal.push({ ...mark, lifted: { at, outcome } })
    this.#changed(marks)
    await this.#update(marks, {
      lifted_at: at,
      outcome,
      lifted_by: actor ?? null,
      moot_by: mootBy ?? null,
    })
  }

  async dropNames(marks: readonly Mark[]): Promise<void> {
    await this.#update(marks, { actor: null, lifted_by: null })
  }

  async remove(marks: readonly Mark[]): Promise<void> {
    this.#changed(marks)
    await this.removeAmong('marks', 'seq', seqsOf(marks))
  }

  /** Clears the affected old-version flags. A correction also affects the claims of the correcting memory. */
  #changed(marks: readonly Mark[]): void {
    new OldVersions(this.transaction).reconsider(
      marks.flatMap(({ type, memory, other = memory }) =>
        type === 'correct' ? [memory, other] : memory,
      ),
    )
  }

  #all(tenant = this.tenant) {
    return this.sql.selectFrom('marks').where('tenant', '=', tenant)
  }

  async #update(marks: readonly Mark[], fields: Partial<MarkRow>): Promise<void> {
    await this.updateTable('marks')
      .set(fields)
      .where(this.dialect.oneOf('seq', seqsOf(marks)))
      .execute()
  }
}

function oldestFirst(rows: readonly MarkRow[]): Mark[] {
  return rows.map(toMark).sort((a, b) => a.seq - b.seq)
}

function seqsOf(marks: readonly Mark[]): number[] {
  return marks.map(({ seq }) => seq)
}

function toRow(tenant: string, { mark, shelf, slot, hidesFrom }: PlacedMark): MarkRow {
  return {
    tenant,
    seq: mark.seq,
    type: mark.type,
    memory: mark.memory,
    other: mark.other ?? null,
    shelf,
    slot,
    actor: mark.actor ?? null,
    origin: mark.origin,
    recorded_at: mark.at,
    valid_from: mark.from ?? null,
    hides_from: hidesFrom ?? null,
    reason: mark.question?.reason ?? null,
    expires_at: mark.question?.expiresAt ?? null,
    lifted_at: mark.lifted?.at ?? null,
    outcome: mark.lifted?.outcome ?? null,
    lifted_by: mark.lifted?.actor ?? null,
    moot_by: null,
    partial: flag(mark.partial ?? false),
  }
}

function toMark(row: MarkRow): Mark {
  const { seq, type, memory, origin, reason, expires_at, lifted_at, outcome } = row
  return {
    seq,
    type,
    memory,
    other: row.other ?? undefined,
    actor: row.actor ?? undefined,
    origin,
    at: row.recorded_at,
    from: row.valid_from ?? undefined,
    partial: row.partial === 1 || undefined,
    question: reason && expires_at !== null ? { reason, expiresAt: expires_at } : undefined,
    lifted:
      outcome && lifted_at !== null
        ? {
            at: lifted_at,
            outcome,
            actor: row.lifted_by ?? undefined,
            mootBy: row.moot_by ?? undefined,
          }
        : undefined,
  }
}
