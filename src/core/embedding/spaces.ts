import { DAY, type Instant } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'

/** An embedder is abandoned if it has left a memory unembedded for this long, while another embedder continued. */
const ABANDONED_AFTER = 30 * DAY

/** Adds a vector space beside the tenant's others, or adds the calibration that a format 1 space lacks. */
export async function openSpace(
  { spaces }: Tables,
  version: string,
  calibration: Buffer,
): Promise<void> {
  const known = await spaces.of(version)
  if (!known) {
    const id = Math.max(0, ...(await spaces.all()).map((space) => space.id)) + 1
    await spaces.add({ id, version, through: 0, calibration })
  } else if (!known.calibration) await spaces.update({ calibration }, known.id)
}

/** Rewinds every embedder's cursor, so that it rescans all memories and embeds those with no vector. */
export function rewindEmbedding({ spaces }: Tables): Promise<void> {
  return spaces.update({ through: 0 })
}

export async function dropAbandonedSpaces(
  { spaces, vectors, memories }: Tables,
  now: Instant,
): Promise<void> {
  const all = await spaces.all()
  if (all.length < 2) return
  const newest = await together(all.map(({ id }) => vectors.newest(id)))
  for (const [at, { id }] of all.entries()) {
    const own = newest[at] ?? 0
    if (own === Math.max(...newest)) continue
    const [waiting] = await memories.outlines('seq', await vectors.lackingAfter(id, own, 1))
    if (waiting && waiting.recordedAt < now - ABANDONED_AFTER) await spaces.remove(id)
  }
}
