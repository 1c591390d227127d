import * as z from 'zod'
import { groupBy, unique } from '../collections.ts'
import { LIMITS } from '../limits.ts'

/** What goes with `from`, and whether that rests on a citation which the store inferred. */
export interface CitationStep {
  from: string
  to: string
  inferred?: boolean | undefined
}

/** What a dry run says of the memories that would go only by inferred citations. */
export const inferredReach = z.object({
  /** How many of `derived` they are. Absent if there are none. */
  inferred: z.int().optional(),
  /** The first 100 of those citations. `unrelate(memory, 'repeats', source)` cuts one. */
  inferredLinks: z.array(z.object({ memory: z.string(), source: z.string() })).optional(),
})
export type InferredReach = z.output<typeof inferredReach>

/** The memories that steps lead to from those that were asked for, but not without an inferred one, and those steps. */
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
