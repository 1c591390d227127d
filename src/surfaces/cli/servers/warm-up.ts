import { indexerFor } from '../../../model/index/entry.ts'
import { MACHINE_ZONE } from '../../../model/zone.ts'

/** V8 compiles a regular expression anew for its second use, and for a text with wide characters. */
const SAMPLES = [
  'Met last Friday',
  'Due on 3 March 2026',
  'Sent — two days ago',
  'Paid — in May 2025',
  'Wir treffen uns nicht am Montag',
]

/** Loads and compiles what reads dates and other languages, so that no tenant's first write stops the others for it. */
export async function warmUp(): Promise<void> {
  const index = await indexerFor(SAMPLES, { now: Date.now(), zone: MACHINE_ZONE })
  for (const text of SAMPLES) index({ text, tags: [], scope: {}, claims: [] })
}
