import * as z from 'zod'
import type { Json } from '../json.ts'
import { ORIGINS } from '../origin.ts'

export const fact = z.object({
  subject: z.string(),
  key: z.string(),
  status: z.enum(['known', 'unknown', 'contested', 'context_unknown']),
  /** Set only if the status is `known`. An array for a many-valued key. */
  value: z.custom<Json>().optional(),
  /** The weakest origin behind the value. */
  origin: z.enum(ORIGINS).optional(),
  /** The ids of the memories behind the answer, or behind each side. At most 50. */
  evidence: z.array(z.string()),
  /** The ids of later, weaker claims that disagree. At most 50. */
  dissent: z.array(z.string()),
  /** When it is contested, the value of each side. */
  sides: z.array(z.custom<Json>()).optional(),
  /** The attributes of the context that would settle it. At most 64. */
  missing: z.array(z.string()).optional(),
  /** Whether a many-valued key has more members than the latest 1,000 in `value`. */
  truncated: z.boolean().optional(),
})

/** What the claims on a key add up to, at a valid time, as known at a time. */
export type Fact = z.output<typeof fact>
