import { sql } from 'kysely'
import type { Admit } from '../../model/extraction/admission.ts'
import type { Instant } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import type { ExtractionRow, MemorySchema } from './schema.ts'

/** `skipped`: the turn was out of use or unreadable by then. `closed`: format 1 erased a quote but kept the turn. */
export type ExtractionState = 'waiting' | 'done' | 'skipped' | 'failed' | 'closed'

/** The extraction status of one turn. It contains none of the turn's text. */
export interface Extraction {
  memory: string
  /** The turn's commit number. It orders claims with the same timestamp, however late they are extracted. */
  commit: number
  /** The extractor that will process the turn, or has processed it. */
  extractor: string
  admit: Admit
  state: ExtractionState
  /** How many rounds of attempts have failed, and the last error. */
  failures: number
  fault: string | null
  /** How many of the extractor's claims were dropped. */
  dropped: number
  /** When the current process's lease on the turn expires, in wall-clock time. */
  leasedUntil: number
  /** The turn's shelf, if the turn has a loose end: it ends a fact that was not known to have begun. */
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
  /** Replaces each turn's existing row. */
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

  /** The next waiting turns: fewest failures first, then oldest. Skips turns that are leased at `now`. */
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

  /** A shelf's extractions that have a loose end, for turns said at or after `since`. */
  async looseOn(shelf: number, since: Instant): Promise<(Extraction & { saidAt: Instant })[]> {
    const rows = await this.#withTurns()
      .selectAll('extractions')
      .select('observed_at')
      .where('loose_on', '=', shelf)
      .where('observed_at', '>=', since)
      .execute()
    return rows.map(({ observed_at, ...row }) => ({ ...toExtraction(row), saidAt: observed_at }))
  }

  /** Counts the extractions of these shelves' turns. */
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
