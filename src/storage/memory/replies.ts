import type { Instant } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** The encrypted results of recent commits, by a keyed hash of the request's idempotency key. */
export class Replies extends Table<MemorySchema> {
  insert(key: string, sealed: string, at: Instant): void {
    this.send('replies.insert', { key, sealed, recorded_at: at }, (row) =>
      this.sql.insertInto('replies').values(row),
    )
  }

  async find(key: string): Promise<string | undefined> {
    const [row] = await this.seek('replies.find', { column: 'key', values: [key] }, (tenant) =>
      this.sql.selectFrom('replies').select(['key', 'sealed']).where('tenant', '=', tenant),
    )
    return row?.sealed
  }

  async removeBefore(time: Instant): Promise<void> {
    await this.deleteFrom('replies').where('recorded_at', '<', time).execute()
  }
}
