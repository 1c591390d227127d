import type { Head } from '../../model/audit/chain.ts'
import { endOf, passesThrough, type Stretch, spans, stretch } from '../../model/audit/stretch.ts'
import { Table } from '../sql/table.ts'
import type { AuditSchema } from './schema.ts'

/** Signed stand-ins for the runs of events that were archived. They are contiguous from the start of the chain. */
export class Stretches extends Table<AuditSchema> {
  /** The stretch that covers a position. An unreadable stretch is ignored, so verification finds its events missing. */
  async around(position: number): Promise<Stretch | undefined> {
    const row = await this.selectFrom('stretches')
      .select('statement')
      .where('last', '>=', position)
      .orderBy('last')
      .limit(1)
      .executeTakeFirst()
    const found = row && parse(row.statement)
    return found && spans(found, position) ? found : undefined
  }

  async includes(head: Head): Promise<boolean> {
    const found = await this.around(head.size)
    return found !== undefined && passesThrough(found, head)
  }

  /** The position and time of the last archived event. */
  async end(): Promise<{ last: number; at: number } | undefined> {
    return this.selectFrom('stretches')
      .select(['last', 'at'])
      .orderBy('last', 'desc')
      .limit(1)
      .executeTakeFirst()
  }

  async saveSignatures(signed: Stretch): Promise<void> {
    await this.sql
      .updateTable('stretches')
      .set({ statement: JSON.stringify(signed) })
      .where((eb) => eb.and({ tenant: this.tenant, last: endOf(signed) }))
      .execute()
  }

  /** Removes the stretches that end at or after a position. */
  async removeFrom(position: number): Promise<void> {
    await this.deleteFrom('stretches').where('last', '>=', position).execute()
  }

  /** Saves a stretch, and deletes the events that it covers, except those that it lists as `kept`. */
  async add(made: Stretch): Promise<void> {
    const last = endOf(made)
    const kept = made.kept.map(([seq]) => seq)
    await this.sql
      .insertInto('stretches')
      .values({ tenant: this.tenant, last, at: made.at, statement: JSON.stringify(made) })
      .execute()
    await this.deleteFrom('events')
      .where(({ between }) => between('seq', made.from.size + 1, last))
      .where(({ not }) => not(this.dialect.oneOf('seq', kept)))
      .execute()
  }
}

function parse(statement: string): Stretch | undefined {
  try {
    return stretch.parse(JSON.parse(statement))
  } catch {
    return undefined
  }
}
