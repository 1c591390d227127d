import type { Transaction } from '../sql/database.ts'
import { Part } from '../sql/part.ts'
import { LedgerProgress } from './progress.ts'
import { LEARNING_TABLES, type LearningSchema } from './schema.ts'
import { SignalRows } from './signals.ts'
import { Tastes } from './tastes.ts'

/** One tenant's part of the learning store, inside one transaction. */
export interface LearningTables {
  signals: SignalRows
  tastes: Tastes
  progress: LedgerProgress
}

/** Feedback and what is learned from it, in a database of their own, on any engine. */
export class LearningStore extends Part<LearningSchema> {
  protected readonly tables = LEARNING_TABLES

  read<T>(tenant: string, work: (tables: LearningTables) => Promise<T>): Promise<T> {
    return this.database.read(tenant, (transaction) => work(tablesOf(transaction)))
  }

  glance<T>(tenant: string, work: (tables: LearningTables) => Promise<T>): Promise<T> {
    return this.database.glance(tenant, (transaction) => work(tablesOf(transaction)))
  }

  write<T>(tenant: string, work: (tables: LearningTables) => Promise<T>): Promise<T> {
    return this.database.write(tenant, (transaction) => work(tablesOf(transaction)))
  }
}

function tablesOf(transaction: Transaction<LearningSchema>): LearningTables {
  return {
    signals: new SignalRows(transaction),
    tastes: new Tastes(transaction),
    progress: new LedgerProgress(transaction),
  }
}
