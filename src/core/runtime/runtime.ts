import type { LimitFunction } from 'p-limit'
import type { CheckoutFinder } from '../../model/anchors/checkout.ts'
import type { ComparedMemory } from '../../model/copies/wording.ts'
import type { Admit } from '../../model/extraction/admission.ts'
import type { Rulebook } from '../../model/rules/rulebook.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import type { Instant } from '../../model/time.ts'
import type { AuditLog } from '../../storage/audit/audit-log.ts'
import type { LearningStore } from '../../storage/learning/learning-store.ts'
import type { Contents, Places } from '../../storage/storage.ts'
import type { ModelSet } from '../models/model.ts'
import type { Space } from '../models/space.ts'
import type { Workers } from '../work/workers.ts'

/** What operations run on: an open store, a clock and a source of ids. */
export interface Runtime {
  log: AuditLog
  places: Places
  isLogApart: boolean
  /** An error if the store is damaged. The log can still be read and verified then. */
  contents: Contents | Error
  /** An error if it could not be opened. Recall goes on without it. */
  learning: LearningStore | Error
  models: Omit<ModelSet, 'embedder'> & { space: Space | undefined }
  /** Takes the secrets out of a query for a remote model. */
  redact(text: string, patterns: readonly SecretPattern[]): string
  /** Which extracted claims are accepted without review, if the application has set that. */
  admit: Admit | undefined
  /** A cache of the narrator's output, by the digest of its input. Cleared on erasure. */
  prose: Map<string, string>
  /** A cache of the hashed words of recently delivered memories, by tenant and id. Cleared on erasure. */
  wordings: Map<string, ComparedMemory>
  checkoutAround: CheckoutFinder | undefined
  /** Each tenant's secret patterns as of its last write. May be stale, so a write must check them. */
  lastPatterns: Map<string, readonly SecretPattern[]>
  /** A cache of each tenant's rules. A transaction uses an entry only if the revision matches. */
  rulebooks: Map<string, Rulebook>
  workers: Workers
  /** Runs one scrub at a time. */
  scrubs: LimitFunction
  /** Aborted as the store begins to close. */
  closing: AbortSignal
  clock(): Instant
  /** The application supplied the clock, so it is trusted. */
  hasOwnClock: boolean
  newMemoryId(): string
  newEventId(): string
}

export function contentsOf({ contents }: Runtime): Contents {
  if (contents instanceof Error) throw contents
  return contents
}

export function learningOf({ learning }: Runtime): LearningStore {
  if (learning instanceof Error) throw learning
  return learning
}
