import { OUTCOMES_THAT_COUNT, type Outcome } from '../../model/trust/score.ts'
import type { Writer } from '../../model/trust/writer.ts'
import { Table } from '../sql/table.ts'
import { flag, type MemorySchema } from './schema.ts'

/** The outcomes behind each writer's trust score. They outlive their memories, so erasure cannot clean a record. */
export class Outcomes extends Table<MemorySchema> {
  /** The outcomes that this transaction has added. */
  readonly journal: (Outcome & { writer: string; firstSeen: number })[] = []

  async insert({ id: writer, firstSeen }: Writer, seq: number, outcome: Outcome): Promise<void> {
    this.journal.push({ ...outcome, writer, firstSeen })
    const { type, at, memory = null, relayed, writes } = outcome
    await this.sql
      .insertInto('outcomes')
      .values({
        tenant: this.tenant,
        writer,
        seq,
        type,
        memory,
        relayed: flag(relayed),
        writes,
        recorded_at: at,
      })
      .execute()
  }

  /** The latest outcomes, which are the only ones that affect the score, oldest first. */
  async of(writer: string): Promise<Outcome[]> {
    const rows = await this.selectFrom('outcomes')
      .selectAll()
      .where('writer', '=', writer)
      .orderBy('seq', 'desc')
      .limit(OUTCOMES_THAT_COUNT)
      .execute()
    return rows.reverse().map(({ type, memory, relayed, writes, recorded_at }) => ({
      type,
      at: recorded_at,
      ...(memory !== null && { memory }),
      relayed: relayed === 1,
      writes,
    }))
  }
}
