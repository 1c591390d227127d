import type { Instant } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import { flag, type MemorySchema } from './schema.ts'

export interface Citation {
  citing: string
  cited: string
  /** The store detected that `citing` repeats `cited`. The writer did not state the citation. */
  inferred?: boolean
}

/** Splits the cited ids into stated citations (`cites`) and inferred ones (`repeats`). */
export function citedIn(citations: readonly Citation[]): { cites: string[]; repeats: string[] } {
  const citedIds = (wanted: boolean): string[] =>
    citations.flatMap(({ cited, inferred = false }) => (inferred === wanted ? cited : []))
  return { cites: citedIds(false), repeats: citedIds(true) }
}

export class Citations extends Table<MemorySchema> {
  /** The citations that this transaction has cut. */
  readonly journal: (Citation & { at: Instant })[] = []

  insert(citations: readonly Citation[]): void {
    const rows = citations.map(({ citing, cited, inferred = false }) => ({
      tenant: this.tenant,
      citing,
      cited,
      inferred: flag(inferred),
    }))
    this.insertRows('citations', rows, (some) => this.sql.insertInto('citations').values(some))
  }

  /** The citations whose `end` column is one of `ids`. Cut citations are excluded. */
  async find(end: 'citing' | 'cited', ids: readonly string[]): Promise<Citation[]> {
    const rows = await this.seek(`citations by ${end}`, { column: end, values: ids }, (tenant) =>
      this.sql
        .selectFrom('citations')
        .select(['citing', 'cited', 'inferred'])
        .where('tenant', '=', tenant)
        .where('cut_at', 'is', null),
    )
    return rows.map(({ citing, cited, inferred }) => ({ citing, cited, inferred: inferred === 1 }))
  }

  /** Like `find`, without inferred citations. */
  async findStated(end: 'citing' | 'cited', ids: readonly string[]): Promise<Citation[]> {
    return (await this.find(end, ids)).filter(({ inferred }) => !inferred)
  }

  /** The citations made by these memories that an owner has cut. */
  async cutOf(ids: readonly string[]): Promise<Citation[]> {
    if (ids.length === 0) return []
    return this.selectFrom('citations')
      .select(['citing', 'cited'])
      .where(this.dialect.oneOf('citing', ids))
      .where('cut_at', 'is not', null)
      .execute()
  }

  async cut({ citing, cited }: Citation, at: Instant): Promise<void> {
    this.journal.push({ citing, cited, at })
    await this.sql
      .updateTable('citations')
      .set({ cut_at: at })
      .where((eb) => eb.and({ tenant: this.tenant, citing, cited }))
      .where('cut_at', 'is', null)
      .execute()
  }

  /** Removes the citations of erased memories, for when the citing memories are kept. */
  async removeMadeTo(ids: readonly string[]): Promise<void> {
    await this.removeAmong('citations', 'cited', ids)
  }

  async removeMadeBy(ids: readonly string[]): Promise<void> {
    await this.removeAmong('citations', 'citing', ids)
  }
}
