import TinyQueue from 'tinyqueue'
import { idsOf, keyBy } from '../../model/collections.ts'
import { estimatorFor, SKETCH_SLOTS } from '../../model/index/sketch.ts'
import { cosineWith } from '../../model/index/vectors.ts'
import type { ShelfSlot } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Direction } from '../models/calibration.ts'
import type { Corpora } from './corpora.ts'
import type { Corpus } from './corpus.ts'

/** How many of the nearest memories get a score for meaning. */
const NEIGHBOURS = 300

/**
 * How many of the sketches' best candidates are compared exactly: `least`, or `unasked` for a prompt, which gets only
 * the nearest few. In a large corpus, `share` of the memories.
 */
const CANDIDATES = { least: 500, unasked: 100, share: 0.005 }

type Sketches = Awaited<ReturnType<Tables['vectors']['sketches']>>

/**
 * The nearest visible memories, best first, each with its closeness to the nearest query direction. Takes two flights:
 * one for the sketches, and one for the best candidates' vectors. The search is shelf by shelf, since an index over all
 * scopes would let another user's data change what a reader finds. Sketches are stored rows and not a cache, so a
 * hook's new process is as fast as an old one, and an erasure has no cache to clear.
 */
export async function closestTo(
  { vectors }: Tables,
  { shelves, memories: corpus }: Corpora,
  {
    space,
    directions,
    isUnasked,
  }: { space: number; isUnasked: boolean; directions: readonly Direction[] },
): Promise<Map<number, number>> {
  const sketches = await vectors.sketches(space, idsOf(shelves))
  const wanted = Math.max(
    CANDIDATES[isUnasked ? 'unasked' : 'least'],
    CANDIDATES.share * corpus.size,
  )
  const candidates = directions.flatMap((direction) =>
    candidatesFor(direction, sketches, corpus, wanted),
  )
  const stored = await vectors.at(space, [
    ...keyBy(candidates, (place) => corpus.numberOf(place)).values(),
  ])
  const closeness = new Map<number, number>()
  for (const { packed, ...place } of stored) {
    const memory = corpus.numberOf(place)
    for (const { vector, baseline, spread } of directions) {
      const close = (cosineWith(vector, packed) - baseline) / spread
      closeness.set(memory, Math.max(close, closeness.get(memory) ?? close))
    }
  }
  return new Map([...closeness].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, NEIGHBOURS))
}

function candidatesFor(
  { vector }: Direction,
  sketches: Sketches,
  corpus: Corpus,
  wanted: number,
): ShelfSlot[] {
  const best = new TinyQueue<ShelfSlot & { cosine: number }>([], (a, b) => a.cosine - b.cosine)
  const estimate = estimatorFor(vector)
  let least = -Infinity
  for (const { shelf, block, bits } of sketches) {
    const first = block * SKETCH_SLOTS
    const start = corpus.numberOf({ shelf, slot: first })
    estimate(bits, (offset, cosine) => {
      if (cosine <= least || !corpus.has(start + offset)) return
      best.push({ shelf, slot: first + offset, cosine })
      if (best.length > wanted) least = best.pop()?.cosine ?? least
    })
  }
  return best.data
}
