import * as z from 'zod'
import { chunks, groupBy, idsOf } from '../../model/collections.ts'
import { toStatedClaim } from '../../model/facts/claim.ts'
import { DOC_VALUE_BYTES, toDocValues } from '../../model/index/doc-values.ts'
import { indexerFor } from '../../model/index/entry.ts'
import { BLOCK_SLOTS } from '../../model/index/postings.ts'
import { giveWay } from '../../model/pace.ts'
import { UTC, type Zone } from '../../model/zone.ts'
import type { MemoryStore } from '../../storage/memory/memory-store.ts'
import type { SlottedTerms } from '../../storage/memory/pending-postings.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { rewindEmbedding } from '../embedding/spaces.ts'
import { operation } from '../gate/operation.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'

/** Kept small because a memory may be 256 KB. */
const MEMORIES_A_READ = 200

export const reindex = operation({
  name: 'reindex',
  summary: 'Rebuild the index',
  args: [],
  permission: 'govern',
  input: z.strictObject({}),
  output: z.object({
    /** How many memories were reindexed. */
    indexed: z.int(),
  }),
  async run(_, call) {
    const { tenant, scope } = call.caller
    const { memory } = contentsOf(call.runtime)
    const shelves = await call.read(({ shelves }) => shelves.within(scope))
    const indexed = await rebuildShelves(memory, call.caller, shelves)
    await memory.write(tenant, rewindEmbedding)
    call.runtime.workers.embedding?.nudge(tenant)
    return { indexed }
  },
})

/** The part of the migration from format 1 that SQL cannot do. Also handles data restored from a format 1 backup. */
export async function rebuildOldIndexes(
  runtime: Runtime,
  onProgress?: (done: number, total: number) => void,
): Promise<void> {
  const { memory } = contentsOf(runtime)
  const shelvesOf = new Map<string, Shelf[]>()
  for (const tenant of await memory.tenants({ withOldIndex: true }))
    shelvesOf.set(tenant, await memory.read(tenant, ({ shelves }) => shelves.within({})))
  const total = [...shelvesOf.values()].flat().reduce((sum, { slots }) => sum + slots, 0)
  let done = 0
  const onSlots = (count: number): void => {
    done += count
    onProgress?.(done, total)
  }

  for (const [tenant, shelves] of shelvesOf) {
    await rebuildShelves(memory, { tenant, zone: UTC }, shelves, onSlots)
    await memory.write(tenant, async ({ state, spaces, vectors }) => {
      for (const { id } of await spaces.all()) await vectors.sketchAll(id)
      state.hasOldIndex = false
    })
  }
}

/** Commits after each block, so that other writers are not locked out for long. */
async function rebuildShelves(
  store: MemoryStore,
  { tenant, zone }: { tenant: string; zone: Zone },
  shelves: readonly Shelf[],
  onSlots?: (count: number) => void,
): Promise<number> {
  let indexed = 0
  for (const { id, slots } of shelves) {
    for (let block = 0; block * BLOCK_SLOTS < slots; block++) {
      indexed += await store.write(tenant, (tables) => rebuild(tables, id, block, zone))
      onSlots?.(Math.min(BLOCK_SLOTS, slots - block * BLOCK_SLOTS))
    }
  }
  return indexed
}

async function rebuild(
  tables: Tables,
  shelfId: number,
  block: number,
  zone: Zone,
): Promise<number> {
  const [shelf] = await tables.shelves.byIds([shelfId])
  if (!shelf) return 0
  const first = block * BLOCK_SLOTS
  const docValues = Buffer.alloc(Math.min(BLOCK_SLOTS, shelf.slots - first) * DOC_VALUE_BYTES)
  const entries: SlottedTerms[] = []
  const seqs = await tables.memories.inSlots(shelfId, first, first + BLOCK_SLOTS)
  for (const some of chunks(seqs, MEMORIES_A_READ)) {
    const stored = await tables.memories.bySeqs(some)
    const memories = stored.map(({ memory }) => memory)
    const made = await tables.claims.find('memory', idsOf(memories))
    const claimsOf = groupBy(made, ({ memory }) => memory)
    const index = await indexerFor(
      memories.map(({ text }) => text),
      { zone },
    )
    for (const { memory, filing } of stored) {
      await giveWay()
      const claims = (claimsOf.get(memory.id) ?? []).map(toStatedClaim)
      const entry = index({ ...memory, claims })
      entries.push({ slot: filing.slot, terms: entry.terms })
      docValues.set(toDocValues(memory, entry), (filing.slot - first) * DOC_VALUE_BYTES)
    }
  }
  await tables.postings.replaceBlock(shelfId, block, entries)
  await tables.docValues.overwrite(shelfId, first, docValues)
  return entries.length
}
