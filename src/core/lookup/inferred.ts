import {
  type CitationStep,
  type InferredReach,
  onlyByInference,
} from '../../model/copies/inferred-links.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from './lookup.ts'

/** What a dry run reaches only through inferred citations. A link is listed only if the caller may read both ends. */
export async function inferredReachOf(
  call: Call,
  tables: Tables,
  asked: Iterable<string>,
  steps: readonly CitationStep[],
): Promise<InferredReach> {
  const { count, links } = onlyByInference(asked, steps)
  if (count === 0) return {}
  const ends = links.flatMap(({ from, to }) => [from, to])
  const readable = await outlinesInReach(tables, call.clearance, ends)
  const inferredLinks = links
    .filter(({ from, to }) => readable.has(from) && readable.has(to))
    .map(({ from, to }) => ({ memory: to, source: from }))
  return { inferred: count, inferredLinks }
}
