import type { Vector } from '../model/index/vectors.ts'
import type { Transaction } from './database.ts'
import type { ShelfSlot } from './memory/memories.ts'
import type { MemorySchema, VectorRow } from './memory/schema.ts'
import type { Shelf } from './memory/shelves.ts'

/** A memory, and the cosine of the nearest of its passages. */
export interface Neighbour extends ShelfSlot {
  cosine: number
}

export interface NeighbourRequest {
  shelves: readonly Shelf[]
  query: Vector
  count: number
}

/**
 * How an engine keeps and compares vectors. The search is exact and reads only the shelves asked
 * for: an index over all of them would let a neighbour's data change what a reader finds.
 */
export interface VectorSearch {
  toColumn(vector: Vector): VectorRow['embedding']
  /** Sets up what `nearest` needs, if it may. */
  prepare(transaction: Transaction<MemorySchema>): Promise<void>
  /** Nearest first. */
  nearest(transaction: Transaction<MemorySchema>, request: NeighbourRequest): Promise<Neighbour[]>
}
