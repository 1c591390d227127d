import type { Taste } from '../../model/learning/taste.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import type { LearningSchema } from './schema.ts'

export class Tastes extends Table<LearningSchema> {
  async of(learner: string): Promise<Taste | undefined> {
    const [row] = await this.prepared('tastes.of', { learner }, (key) =>
      this.sql
        .selectFrom('tastes')
        .select('taste')
        .where((eb) => eb.and(key)),
    )
    return row && parseStored(row.taste)
  }

  /** A taste with no signals is deleted instead of saved. */
  async save(learner: string, taste: Taste): Promise<void> {
    const key = { tenant: this.tenant, learner }
    await this.sql
      .deleteFrom('tastes')
      .where((eb) => eb.and(key))
      .execute()
    if (taste.signals === 0) return
    await this.sql
      .insertInto('tastes')
      .values({ ...key, taste: JSON.stringify(taste) })
      .execute()
  }
}
