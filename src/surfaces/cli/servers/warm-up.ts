import { indexerFor } from '../../../model/index/entry.ts'
import { MACHINE_ZONE } from '../../../model/zone.ts'

/** V8 recompiles a regular expression on its second use, and again for two-byte strings, so the samples cover both. */
const SAMPLES = [
  'Met last Friday',
  'Due on 3 March 2026',
  'Sent — two days ago',
  'Paid — in May 2025',
  'Wir treffen uns nicht am Montag',
]

/** Preloads the date parser and the support for other languages, so that one tenant's first write does not block the rest. */
export async function warmUp(): Promise<void> {
  const index = await indexerFor(SAMPLES, { now: Date.now(), zone: MACHINE_ZONE })
  for (const text of SAMPLES) index({ text, tags: [], scope: {}, claims: [] })
}
