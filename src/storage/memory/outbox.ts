import type { EventDraft } from '../../model/audit/event.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

export interface QueuedEvent {
  seq: number
  event: EventDraft
}

/** The events of committed writes, kept until the audit log has them on disk. */
export class EventOutbox extends Table<MemorySchema> {
  insert(queued: readonly QueuedEvent[]): void {
    const rows = queued.map(({ seq, event }) => ({
      tenant: this.tenant,
      seq,
      event: JSON.stringify(event),
    }))
    this.insertRows('outbox', rows, (some) => this.sql.insertInto('outbox').values(some))
  }

  /** Oldest first. */
  async after(seq: number, limit: number): Promise<QueuedEvent[]> {
    const rows = await this.selectFrom('outbox')
      .select(['seq', 'event'])
      .where('seq', '>', seq)
      .orderBy('seq')
      .limit(limit)
      .execute()
    return rows.map((row) => ({ seq: row.seq, event: parseStored(row.event) }))
  }

  all(): Promise<QueuedEvent[]> {
    return this.after(0, Number.MAX_SAFE_INTEGER)
  }

  async removeThrough(seq: number): Promise<void> {
    await this.deleteFrom('outbox').where('seq', '<=', seq).execute()
  }
}
