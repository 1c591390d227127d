import type { Head } from '../../model/audit/chain.ts'
import { endOf, passesThrough, type Stretch, spans, stretch } from '../../model/audit/stretch.ts'
import { Table } from '../sql/table.ts'
import type { AuditSchema } from './schema.ts'

/** The runs of events that have gone to archives. They follow one another from the start of the chain. */
export class Stretches extends Table<AuditSchema> {
  /** The one that spans a position, unless it cannot be read. A check then finds its events missing. */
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

  /** The position and time of the last event that an archive has. */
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

  /** Removes those that reach a position, or lie beyond it. */
  async removeFrom(position: number): Promise<void> {
    await this.deleteFrom('stretches').where('last', '>=', position).execute()
  }

  /** Puts it in the place of those of its events that it does not keep. */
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
