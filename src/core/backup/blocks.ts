import { idsOf } from '../../model/collections.ts'
import type { Instant } from '../../model/time.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Tombstone } from '../../storage/memory/tombstones.ts'

/**
 * The records that keep erased texts and idempotency keys from being saved again. The log has no text hashes, so for
 * memories newer than the backup they must be carried over from the store that is being replaced.
 */
export interface Blocks {
  tombstones: Tombstone[]
  uses: KeyUse[]
}

export async function blocksSince(tables: Tables, time: Instant): Promise<Blocks> {
  const tombstones = await tables.tombstones.since(time)
  return { tombstones, uses: await tables.idempotency.of(idsOf(tombstones)) }
}

/** Adds the blocks that replaying the ledger did not recreate. */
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
