import { sql } from 'kysely'
import type { Writer } from '../../model/trust/writer.ts'
import { contains } from '../sql/contains.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema, WriterRow } from './schema.ts'

export interface WriterFilter {
  /** Default: all users. `''` selects the writers with no user. */
  user?: string
  actor?: string
  /** A part of the actor's or the user's name. */
  search?: string | undefined
  /** Only those that were on probation or blocked at their last outcome. */
  distrusted?: boolean
  before?: number
  limit?: number
}

export type WriterName = Pick<Writer, 'actor' | 'user'>

export function writerKey({ actor, user }: WriterName): string {
  return JSON.stringify([actor, user])
}

export class Writers extends Table<MemorySchema> {
  /** Newest first. */
  async find({ user, actor, search, distrusted, before, limit }: WriterFilter): Promise<Writer[]> {
    let query = this.#all()
    if (user !== undefined) query = query.where('scope_user', '=', user)
    if (actor !== undefined) query = query.where('actor', '=', actor)
    if (search) query = query.where(contains(sql`actor || ' ' || scope_user`, search))
    if (distrusted) query = query.where('status', '!=', 'trusted')
    if (before !== undefined) query = query.where('seq', '<', before)
    if (limit !== undefined) query = query.limit(limit)
    return (await query.orderBy('seq', 'desc').execute()).map(toWriter)
  }

  async byIds(ids: readonly string[]): Promise<Writer[]> {
    if (ids.length === 0) return []
    return (await this.#all().where(this.dialect.oneOf('id', ids)).execute()).map(toWriter)
  }

  async named({ actor, user = '' }: WriterName): Promise<Writer | undefined> {
    const [row] = await this.prepared('writers.named', { actor, scope_user: user }, (key) =>
      this.sql
        .selectFrom('writers')
        .selectAll()
        .where((eb) => eb.and(key)),
    )
    return row && toWriter(row)
  }

  /** Upserts writers. The list must not contain a writer twice. */
  save(writers: readonly Writer[]): void {
    const rows = writers.map(({ user = '', firstSeen, burst, ...same }) => ({
      ...same,
      tenant: this.tenant,
      scope_user: user,
      first_seen: firstSeen,
      burst: JSON.stringify(burst),
    }))
    this.insertRows('writers', rows, (some) =>
      this.sql
        .insertInto('writers')
        .values(some)
        .onConflict((conflict) =>
          conflict.columns(['tenant', 'scope_user', 'actor']).doUpdateSet(({ ref }) => ({
            status: ref('excluded.status'),
            writes: ref('excluded.writes'),
            burst: ref('excluded.burst'),
          })),
        ),
    )
  }

  /** Also removes their outcomes. */
  async remove(ids: readonly string[]): Promise<void> {
    await this.removeAmong('outcomes', 'writer', ids)
    await this.removeAmong('writers', 'id', ids)
  }

  #all() {
    return this.selectFrom('writers').selectAll()
  }
}

function toWriter(row: WriterRow): Writer {
  const { seq, id, actor, status, writes } = row
  return {
    seq,
    id,
    actor,
    user: row.scope_user || undefined,
    status,
    firstSeen: row.first_seen,
    writes,
    burst: parseStored(row.burst),
  }
}
