import { sql } from 'kysely'
import type { Admit } from '../../model/extraction/admission.ts'
import type { Instant } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import type { ExtractionRow, MemorySchema } from './schema.ts'

/** A turn is `skipped` if it did not stand or could not be read when its time came, and `closed` if format 1 erased a quote of it alone. */
export type ExtractionState = 'waiting' | 'done' | 'skipped' | 'failed' | 'closed'

/** Where the reading of one turn has come to. It holds nothing that the turn says. */
export interface Extraction {
  memory: string
  /** Orders its claims among those of their instant, whenever they are published. */
  commit: number
  /** The one that it waits for, or that has read it. */
  extractor: string
  admit: Admit
  state: ExtractionState
  /** How many rounds of tries have failed, and why the last did. */
  failures: number
  fault: string | null
  /** How many of the extractor's claims were dropped. */
  dropped: number
  /** Until when a process has it to itself, by the machines' clocks. */
  leasedUntil: number
  /** Its shelf, if it ends something that was not known to have begun. */
  looseOn: number | null
}

export interface Backlog {
  /** Only those that wait for this extractor. */
  extractor: string | undefined
  /** Only those of this commit and earlier ones. */
  upTo: number
}

export interface ExtractionTally extends Pick<Extraction, 'state' | 'extractor' | 'fault'> {
  turns: number
  dropped: number
}

const COUNT = sql<number>`count(*)`

export class Extractions extends Table<MemorySchema> {
  /** Puts each in the place of its turn's earlier one. */
  async save(extractions: readonly Extraction[]): Promise<void> {
    await this.remove(extractions.map(({ memory }) => memory))
    this.insert(extractions)
  }

  insert(extractions: readonly Extraction[]): void {
    const rows = extractions.map(({ commit, leasedUntil, looseOn, ...same }) => ({
      ...same,
      tenant: this.tenant,
      commit_number: commit,
      leased_until: leasedUntil,
      loose_on: looseOn,
    }))
    this.insertRows('extractions', rows, (some) => this.sql.insertInto('extractions').values(some))
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.removeAmong('extractions', 'memory', ids)
  }

  async of(ids: readonly string[]): Promise<Extraction[]> {
    if (ids.length === 0) return []
    const rows = await this.#all().selectAll().where(this.dialect.oneOf('memory', ids)).execute()
    return rows.map(toExtraction)
  }

  /** Oldest first, but one that has failed goes behind the others. None that is leased at `now`. */
  async next(backlog: Backlog, now: number, limit: number): Promise<Extraction[]> {
    const rows = await this.#waiting(backlog)
      .selectAll()
      .where('leased_until', '<=', now)
      .orderBy('failures')
      .orderBy('commit_number')
      .limit(limit)
      .execute()
    return rows.map(toExtraction)
  }

  async countWaiting(backlog: Backlog): Promise<number> {
    const { turns } = await this.#waiting(backlog)
      .select(COUNT.as('turns'))
      .executeTakeFirstOrThrow()
    return turns
  }

  /** Those of a shelf with a loose end, whose turns were said at or after a time. */
  async looseOn(shelf: number, since: Instant): Promise<(Extraction & { saidAt: Instant })[]> {
    const rows = await this.#withTurns()
      .selectAll('extractions')
      .select('observed_at')
      .where('loose_on', '=', shelf)
      .where('observed_at', '>=', since)
      .execute()
    return rows.map(({ observed_at, ...row }) => ({ ...toExtraction(row), saidAt: observed_at }))
  }

  /** For the turns of some shelves. */
  tally(shelves: readonly number[]): Promise<ExtractionTally[]> {
    return this.#withTurns()
      .select(['state', 'extractor', 'fault', COUNT.as('turns')])
      .select(sql<number>`cast(sum(dropped) as integer)`.as('dropped'))
      .where(this.dialect.oneOf('shelf', shelves))
      .groupBy(['state', 'extractor', 'fault'])
      .orderBy('turns', 'desc')
      .execute()
  }

  #waiting({ extractor, upTo }: Backlog) {
    return this.#all()
      .where('state', '=', 'waiting')
      .where('commit_number', '<=', upTo)
      .$if(extractor !== undefined, (all) => all.where('extractor', '=', extractor ?? ''))
  }

  #withTurns() {
    return this.sql
      .selectFrom('extractions')
      .innerJoin('memories', (join) =>
        join.onRef('memories.tenant', '=', 'extractions.tenant').onRef('id', '=', 'memory'),
      )
      .where('extractions.tenant', '=', this.tenant)
  }

  #all() {
    return this.selectFrom('extractions')
  }
}

function toExtraction(row: ExtractionRow): Extraction {
  const { tenant: _, commit_number, leased_until, loose_on, ...same } = row
  return { ...same, commit: commit_number, leasedUntil: leased_until, looseOn: loose_on }
}
