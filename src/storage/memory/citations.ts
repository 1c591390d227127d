import type { Instant } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import { flag, type MemorySchema } from './schema.ts'

export interface Citation {
  citing: string
  cited: string
  /** The store found that the one repeats the other. Its writer did not say so. */
  inferred?: boolean
}

/** The ids that some citations name: those that were stated, and those that were inferred. */
export function citedIn(citations: readonly Citation[]): { cites: string[]; repeats: string[] } {
  const citedIds = (wanted: boolean): string[] =>
    citations.flatMap(({ cited, inferred = false }) => (inferred === wanted ? cited : []))
  return { cites: citedIds(false), repeats: citedIds(true) }
}

export class Citations extends Table<MemorySchema> {
  /** The cuts of this transaction. */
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

  /** The citations that have one of these memories at the given end, less those that were cut. */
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

  /** As `find`, for those that a writer gave. */
  async findStated(end: 'citing' | 'cited', ids: readonly string[]): Promise<Citation[]> {
    return (await this.find(end, ids)).filter(({ inferred }) => !inferred)
  }

  /** Those of these memories' citations that an owner has cut. */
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

  /** Lets memories that outlive what they cited stand alone. */
  async removeMadeTo(ids: readonly string[]): Promise<void> {
    await this.removeAmong('citations', 'cited', ids)
  }

  async removeMadeBy(ids: readonly string[]): Promise<void> {
    await this.removeAmong('citations', 'citing', ids)
  }
}
