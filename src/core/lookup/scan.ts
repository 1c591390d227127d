import { chunks, groupBy } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import type { Tables } from '../../storage/memory/tables.ts'

/** Small, since a memory may be 256 KB and a whole batch is in the heap at once. */
const BATCH = 100

export interface WholeMemory extends StoredMemory {
  claims: Claim[]
}

/** Yields every memory on the given shelves, or on all shelves, newest first and in batches. */
export async function* storedPages(
  tables: Tables,
  shelves: readonly number[] | undefined,
  start?: number,
): AsyncGenerator<WholeMemory[]> {
  const request = { shelves, filter: {}, knownAt: Number.MAX_SAFE_INTEGER, limit: BATCH }
  for (let before = start; ; ) {
    const seqs = (await tables.memories.page({ ...request, before })).map(({ seq }) => seq)
    yield await wholeMemories(tables, seqs)
    if (seqs.length < BATCH) return
    before = seqs.at(-1)
  }
}

/** Like `wholeMemories`, in batches. */
export async function* pagesOf(
  tables: Tables,
  seqs: readonly number[],
): AsyncGenerator<WholeMemory[]> {
  for (const some of chunks(seqs, BATCH)) yield await wholeMemories(tables, some)
}

/** Loads memories with their claims, in the given order. */
export async function wholeMemories(
  tables: Tables,
  seqs: readonly number[],
): Promise<WholeMemory[]> {
  const stored = await tables.memories.bySeqs(seqs)
  const ids = stored.map(({ memory }) => memory.id)
  const claims = groupBy(await tables.claims.find('memory', ids), ({ memory }) => memory)
  return stored.map((one) => ({ ...one, claims: claims.get(one.memory.id) ?? [] }))
}
