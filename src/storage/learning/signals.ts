import type { Expression, SqlBool } from 'kysely'
import { expressionBuilder } from 'kysely'
import { unique } from '../../model/collections.ts'
import type { Signal } from '../../model/learning/features.ts'
import type { Instant } from '../../model/time.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import type { LearningSchema, SignalRow } from './schema.ts'

/** Above `most` rows, a learner keeps only the newest `kept`. This bounds both storage and training time. */
const ROWS_A_LEARNER = { most: 5000, kept: 4000 }

const eb = expressionBuilder<LearningSchema, 'signals'>()

type Provenance = Pick<SignalRow, 'learner' | 'source' | 'giver'>

/** Filters feedback by learner, by project, or both. */
export interface Whose {
  learner?: string | undefined
  project?: string | undefined
}

/** Feedback signals. Each method that deletes rows returns the affected learners. */
export class SignalRows extends Table<LearningSchema> {
  /** New feedback on the same bundle and memory replaces the same giver's earlier grade, or anyone's if `overrules`. */
  async add(from: Provenance, signals: readonly Signal[], overrules: boolean): Promise<void> {
    const { last } = await this.#of(from.learner)
      .select(eb.fn.max<number | null>('seq').as('last'))
      .executeTakeFirstOrThrow()
    const rows = signals.map(({ at, project = null, traits, ...same }, place) => ({
      ...same,
      ...from,
      tenant: this.tenant,
      seq: (last ?? 0) + 1 + place,
      project,
      traits: JSON.stringify(traits),
      recorded_at: at,
    }))
    await this.sql
      .insertInto('signals')
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .columns(['tenant', 'learner', 'bundle', 'memory'])
          .doUpdateSet(({ ref }) => ({
            grade: ref('excluded.grade'),
            giver: from.giver,
            recorded_at: ref('excluded.recorded_at'),
          }))
          .where('excluded.grade', '!=', 0)
          .where((row) =>
            row.or([
              row.lit(overrules),
              row('signals.grade', '=', 0),
              row('signals.giver', '=', from.giver),
            ]),
          ),
      )
      .execute()
  }

  /** Drops the oldest rows of a learner that has too many. */
  async trim(learner: string): Promise<string[]> {
    const rows = await this.#of(learner).select('seq').execute()
    if (rows.length <= ROWS_A_LEARNER.most) return []
    const oldest = rows.map(({ seq }) => seq).sort((a, b) => b - a)[ROWS_A_LEARNER.kept] ?? 0
    return this.#remove(eb.and([belongsTo({ learner }), eb('seq', '<=', oldest)]))
  }

  /** Oldest first. */
  async of(learner: string): Promise<Signal[]> {
    const rows = await this.#of(learner)
      .select(['seq', 'bundle', 'memory', 'grade', 'relevance', 'project', 'traits', 'recorded_at'])
      .execute()
    return rows
      .sort((a, b) => a.seq - b.seq)
      .map(({ seq: _, project, traits, recorded_at, ...same }) => ({
        ...same,
        project: project ?? undefined,
        traits: parseStored(traits),
        at: recorded_at,
      }))
  }

  removeWhere(by: 'memory' | 'source', values: readonly string[]): Promise<string[]> {
    return this.#remove(this.dialect.oneOf(by, values))
  }

  removeGivenBy(giver: string, since: Instant, whose: Whose): Promise<string[]> {
    const given = [eb('giver', '=', giver), eb('recorded_at', '>=', since)]
    return this.#remove(eb.and([...given, belongsTo(whose)]))
  }

  removeAll(whose: Whose): Promise<string[]> {
    return this.#remove(belongsTo(whose))
  }

  async #remove(condition: Expression<SqlBool>): Promise<string[]> {
    const rows = await this.deleteFrom('signals').where(condition).returning('learner').execute()
    return unique(rows.map(({ learner }) => learner))
  }

  #of(learner: string) {
    return this.selectFrom('signals').where('learner', '=', learner)
  }
}

function belongsTo({ learner, project }: Whose): Expression<SqlBool> {
  return eb.and({ learner, project })
}
