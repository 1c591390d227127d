import type { Instant } from '../../model/time.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** What the clock showed at each commit that was made while known time was ahead of it. */
export class ClockReadings extends Table<MemorySchema> {
  insert(recordedAt: Instant, reading: Instant): void {
    this.send('clock_readings.insert', { recorded_at: recordedAt, reading }, (row) =>
      this.sql
        .insertInto('clock_readings')
        .values(row)
        .onConflict((conflict) => conflict.doNothing()),
    )
  }

  /** The known time of the last commit in this table that was made at or before the clock time `reading`. */
  async lastBy(reading: Instant): Promise<Instant | undefined> {
    const row = await this.selectFrom('clock_readings')
      .select('recorded_at')
      .where('reading', '<=', reading)
      .orderBy('reading', 'desc')
      .orderBy('recorded_at', 'desc')
      .limit(1)
      .executeTakeFirst()
    return row?.recorded_at
  }
}
