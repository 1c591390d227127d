import { groupBy, keyBy, unique } from '../../model/collections.ts'
import type { Memory } from '../../model/memory.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Tombstone } from '../../storage/memory/tombstones.ts'
import type { Call } from '../gate/call.ts'
import { type Lookup, lookUp } from '../read/lookup.ts'
import type { Prepared } from './prepare.ts'

/** A memory with the same text and scope as a write. */
export interface Twin {
  memory: Memory
  cites: readonly string[]
}

/** All that the store already holds that bears on some writes. */
export interface Precedents {
  /** By hashed key. */
  keyUses: Map<string, KeyUse>
  /** By digest. */
  twins: Map<string, Twin[]>
  /** By digest. */
  blocks: ReadonlyMap<string | undefined, Tombstone>
  cited: Lookup
}

export async function loadPrecedents(
  call: Call,
  tables: Tables,
  writes: readonly Prepared[],
): Promise<Precedents> {
  const keys = writes.flatMap(({ idempotency }) => idempotency?.key ?? [])
  const blocks = await tables.tombstones.byDigests(writes.flatMap(({ blockedBy }) => blockedBy))
  return {
    keyUses: keyBy(await tables.idempotency.find(keys), ({ key }) => key),
    twins: await loadTwins(tables, writes),
    blocks: keyBy(blocks, ({ digest }) => digest),
    cited: await lookUp(call, tables, unique(writes.flatMap(({ draft }) => draft.cites))),
  }
}

async function loadTwins(
  tables: Tables,
  writes: readonly Prepared[],
): Promise<Map<string, Twin[]>> {
  const sought = writes.filter(({ draft }) => draft.kind !== 'turn')
  const times = sought.flatMap(({ draft }) => draft.observedAt ?? [])
  // A log of events may say the same thing thousands of times, and only one can match a given time.
  const stored = await tables.memories.byDigests(
    sought.map(({ digest }) => digest),
    times.length === sought.length ? times : undefined,
  )
  const citations = await tables.citations.find(
    'citing',
    stored.map(({ memory }) => memory.id),
  )
  const made = groupBy(citations, ({ citing }) => citing)
  const twins = stored
    .toSorted((a, b) => a.memory.seq - b.memory.seq)
    .map(({ memory, filing }) => ({
      memory,
      digest: filing.digest,
      cites: (made.get(memory.id) ?? []).map(({ cited }) => cited),
    }))
  return groupBy(twins, ({ digest }) => digest)
}
