import type { AuditSchema } from '../audit/schema.ts'
import type { LearningSchema } from '../learning/schema.ts'
import type { MemorySchema } from '../memory/schema.ts'
import type { SecretSource } from '../memory/unlock.ts'
import type { Database } from '../sql/database.ts'

/** Whether opening a database of an older format migrates it, or fails. */
export interface Opening {
  migrate: boolean
}

/** A folder or PostgreSQL database that can contain a store, its audit log, or both. */
export interface Place {
  /** For use in messages. Never contains a password. */
  readonly name: string
  /** Whether the store's bytes are in files that this process can clear. */
  readonly isLocal: boolean
  openMemory(opening: Opening): Promise<Database<MemorySchema>>
  openLog(opening: Opening): Promise<Database<AuditSchema>>
  openLearning(opening: Opening): Promise<Database<LearningSchema>>
  /** Whether any part of a store exists here. A store that has lost a part still counts. */
  hasStore(): Promise<boolean>
  hasLog(): Promise<boolean>
  secretSource(given: string | undefined): SecretSource
}
