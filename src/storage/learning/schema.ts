import type { Catalogue } from '../sql/catalogue.ts'

export interface SignalRow {
  tenant: string
  /** A keyed hash of the user, or empty for none. */
  learner: string
  bundle: string
  memory: string
  /** The signal's sequence number for its learner. */
  seq: number
  grade: number
  relevance: number
  project: string | null
  traits: string
  /** The audit log's id for the bundle's scope. An erasure of that scope lists this id. */
  source: string
  /** A keyed hash of the actor that gave the feedback. */
  giver: string
  recorded_at: number
}

export interface LearningSchema {
  signals: SignalRow
  tastes: { tenant: string; learner: string; taste: string }
  progress: { tenant: string; head_size: number; head_hash: string; unscrubbed: number }
}

export const LEARNING_TABLES: Catalogue<LearningSchema> = {
  signals: { key: ['learner', 'bundle', 'memory'], holdsText: true },
  tastes: { key: ['learner'], holdsText: true },
  progress: { key: [], holdsText: false },
}
