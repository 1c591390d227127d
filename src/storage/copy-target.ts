import { AsknownError } from '../model/errors.ts'
import type { Keys } from '../model/keys.ts'
import { AuditLog } from './audit/audit-log.ts'
import { MemoryStore } from './memory/memory-store.ts'
import { changeSettings, readSettings } from './memory/settings.ts'
import { missingSecret, secretForNewStore } from './memory/unlock.ts'
import { type Address, placesOf } from './open.ts'

export interface CopyTarget {
  memory: MemoryStore
  log: AuditLog
}

/**
 * Has `fill` copy into an empty store, which takes over the keys under its own secret. The store
 * does not open until `fill` has succeeded.
 */
export async function intoEmptyStore<T>(
  address: Address,
  keys: Keys,
  fill: (target: CopyTarget) => Promise<T>,
): Promise<T> {
  const { home, apart } = placesOf(address)
  const secret = home.secretSource(address.secret)
  if (!secret.create && secret.find() === undefined) missingSecret(secret)
  const memory = await home.openMemory({ migrate: true })
  try {
    const log = await (apart ?? home).openLog({ migrate: true })
    try {
      const target = { memory: new MemoryStore(memory), log: new AuditLog(log) }
      const used = [...(await target.memory.tenants()), ...(await target.log.tenants())]
      if (used.length > 0 || (await readSettings(memory)).incomplete) {
        throw new AsknownError(
          'CONFLICT',
          `${home.name} is in use, or holds a copy that did not finish. Copy into an empty place.`,
        )
      }
      await changeSettings(memory, () => ({
        incomplete: 'copy',
        wrapped_key: keys.wrap(secretForNewStore(secret)),
        log_apart: apart?.name,
      }))
      const result = await fill(target)
      await changeSettings(memory, () => ({ incomplete: undefined }))
      return result
    } finally {
      await log.close()
    }
  } finally {
    await memory.close()
  }
}
