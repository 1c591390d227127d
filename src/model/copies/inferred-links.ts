import * as z from 'zod'
import { groupBy, unique } from '../collections.ts'
import { LIMITS } from '../limits.ts'

/** Erasing `from` also erases `to`. `inferred` is set if the store inferred the citation between them. */
export interface CitationStep {
  from: string
  to: string
  inferred?: boolean | undefined
}

/** What a dry run reports about the memories that would be erased only because of inferred citations. */
export const inferredReach = z.object({
  /** How many of `derived` are such memories. Absent if there are none. */
  inferred: z.int().optional(),
  /** The first 100 of the inferred citations. `unrelate(memory, 'repeats', source)` removes one. */
  inferredLinks: z.array(z.object({ memory: z.string(), source: z.string() })).optional(),
})
export type InferredReach = z.output<typeof inferredReach>

/** Counts the memories that can be reached from `asked` only through an inferred citation, and lists those citations. */
export function onlyByInference(
  asked: Iterable<string>,
  steps: readonly CitationStep[],
): { count: number; links: CitationStep[] } {
  const stated = groupBy(
    steps.filter(({ inferred }) => !inferred),
    ({ from }) => from,
  )
  const certain = new Set(asked)
  for (const id of certain) for (const { to } of stated.get(id) ?? []) certain.add(to)
  const doubtful = steps.filter(({ to }) => !certain.has(to))
  return {
    count: unique(doubtful.map(({ to }) => to)).length,
    links: doubtful.filter(({ inferred }) => inferred).slice(0, LIMITS.relatives),
  }
}
