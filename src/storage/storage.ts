import type { Keys } from '../model/keys/keys.ts'
import type { AuditLog } from './audit/audit-log.ts'
import type { Place } from './engine/place.ts'
import type { LearningStore } from './learning/learning-store.ts'
import type { MemoryStore } from './memory/memory-store.ts'

/** An open store, on any engine. This is all that the layers above know of storage. */
export interface Storage {
  readonly log: AuditLog
  /** An error if the store is damaged. The audit log can still be opened then. */
  readonly contents: Contents | Error
  /** An error if it failed to open. It only improves ranking, so the store works without it. */
  readonly learning: LearningStore | Error
  readonly places: Places
  readonly isLogApart: boolean
  close(): Promise<void>
}

export type Places = Record<'store' | 'log', Pick<Place, 'name' | 'isLocal'>>

export interface Contents {
  memory: MemoryStore
  keys: Keys
}
