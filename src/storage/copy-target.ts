import { AsknownError } from '../model/errors.ts'
import type { Keys } from '../model/keys/keys.ts'
import { AuditLog } from './audit/audit-log.ts'
import { LearningStore } from './learning/learning-store.ts'
import { MemoryStore } from './memory/memory-store.ts'
import { changeSettings } from './memory/settings.ts'
import { expectSecret, secretForNewStore } from './memory/unlock.ts'
import { placesOf, type StoreLocation } from './open.ts'

export interface CopyTarget {
  memory: MemoryStore
  log: AuditLog
}

/**
 * Creates an empty store, saves `keys` in it under its own secret, and runs `fill` to copy the data. The new store
 * cannot be opened until `fill` has succeeded.
 */
export async function intoEmptyStore<T>(
  address: StoreLocation,
  keys: Keys,
  fill: (target: CopyTarget & { learning: LearningStore }) => Promise<T>,
): Promise<T> {
  const { home, apart } = placesOf(address)
  const secret = expectSecret(home.secretSource(address.secret))
  const memory = await home.openMemory({ migrate: true })
  try {
    const log = await (apart ?? home).openLog({ migrate: true })
    try {
      const target = { memory: new MemoryStore(memory), log: new AuditLog(log) }
      const logged = await target.log.tenants()
      await changeSettings(memory, ({ wrapped_key }) => {
        // Any store that was ever opened has keys, and a process that still has it open would keep using them.
        if (wrapped_key !== undefined || logged.length > 0) {
          const cause = `${home.name} has been used as a store or for a copy.`
          throw new AsknownError(
            'CONFLICT',
            `${cause} Copy into a new place, or into one that was migrated but never opened.`,
          )
        }
        return {
          incomplete: 'copy',
          wrapped_key: keys.wrap(secretForNewStore(secret)),
          log_apart: apart?.name,
        }
      })
      const learning = await home.openLearning({ migrate: true })
      const result = await fill({ ...target, learning: new LearningStore(learning) }).finally(() =>
        learning.close(),
      )
      await changeSettings(memory, () => ({ incomplete: undefined }))
      return result
    } finally {
      await log.close()
    }
  } finally {
    await memory.close()
  }
}
