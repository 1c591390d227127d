import { idsOf } from '../../model/collections.ts'
import type { Instant } from '../../model/time.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Tombstone } from '../../storage/memory/tombstones.ts'

/**
 * What keeps erased texts and idempotency keys from being saved again. The log has no hash of a text,
 * so for a memory that no backup has, only the store that a restore replaces knows these.
 */
export interface Blocks {
  tombstones: Tombstone[]
  uses: KeyUse[]
}

export async function blocksSince(tables: Tables, time: Instant): Promise<Blocks> {
  const tombstones = await tables.tombstones.since(time)
  return { tombstones, uses: await tables.idempotency.of(idsOf(tombstones)) }
}

/** Adds those that the restored store has not made again by itself. */
export async function keepBlocks(tables: Tables, { tombstones, uses }: Blocks): Promise<void> {
  const ids = idsOf(tombstones)
  const known = [
    ...(await tables.tombstones.byIds(ids)),
    ...(await tables.memories.filings('id', ids)),
  ]
  const knownIds = new Set(idsOf(known))
  tables.tombstones.insert(tombstones.filter(({ id }) => !knownIds.has(id)))
  const taken = await tables.idempotency.find(uses.map(({ key }) => key))
  const takenKeys = new Set(taken.map(({ key }) => key))
  tables.idempotency.insert(uses.filter(({ key }) => !takenKeys.has(key)))
}
