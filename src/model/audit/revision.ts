import * as z from 'zod'
import { OPS } from '../facts/claim.ts'
import { CLASHES, HOLDS, MARK_TYPES, OUTCOMES } from '../marks/marks.ts'
import { ORIGINS } from '../origin.ts'
import { scopeField } from '../scope.ts'
import { OUTCOMES as TRUST_OUTCOMES } from '../trust/score.ts'

const origin = z.enum(ORIGINS)

/** A mark that a commit made or lifted, without its actor. */
const marked = z.lazy(() =>
  z.object({
    type: z.enum(MARK_TYPES),
    memory: z.string(),
    other: z.string().optional(),
    origin,
    at: z.number(),
    from: z.number().optional(),
    partial: z.literal(true).optional(),
    /** Set on a move after which all former readers can still read the memory. */
    widens: z.literal(true).optional(),
    /** Set if the mark is a question for a reviewer. */
    reason: z.enum([...HOLDS, ...CLASHES]).optional(),
    lifted: z.object({ at: z.number(), outcome: z.enum(OUTCOMES) }).optional(),
  }),
)
export type MarkRevision = z.output<typeof marked>

/** The timing of a claim of `other` that came after a claim of `memory` on the same key. */
const followed = z.lazy(() =>
  z.object({
    type: z.literal('follow'),
    memory: z.string(),
    /** The `seq` of the earlier claim, which identifies the key, the scope and the conditions. */
    claim: z.int(),
    /** The scope fields that the earlier claim has and the later claim lacks. */
    across: z.array(scopeField).optional(),
    /** The later claim has no conditions, even if the earlier claim has some. */
    unconditional: z.literal(true).optional(),
    /** The `seq` of an earlier claim that says exactly the same. */
    restates: z.int().optional(),
    other: z.string(),
    op: z.enum(OPS),
    /** The later claim ends only the member that the earlier claim names. */
    ofMember: z.literal(true).optional(),
    origin,
    at: z.number(),
    from: z.number(),
    until: z.number().optional(),
    commit: z.int().optional(),
  }),
)
export type ClaimRevision = z.output<typeof followed>

/** An owner removed the inferred citation from `memory` to `other`. */
const cut = z.lazy(() =>
  z.object({ type: z.literal('cut'), memory: z.string(), other: z.string(), at: z.number() }),
)

/** An outcome in the trust record of the writer with that id. */
const judged = z.lazy(() =>
  z.object({
    type: z.literal('outcome'),
    writer: z.string(),
    firstSeen: z.number(),
    outcome: z.enum(TRUST_OUTCOMES),
    memory: z.string().optional(),
    relayed: z.boolean(),
    writes: z.int(),
    at: z.number(),
  }),
)
export type TrustRevision = z.output<typeof judged>

/** A commit's change to an earlier memory or to a writer's trust. It contains ids and times, and no text. */
export const revision = z.union([marked, followed, cut, judged])
export type Revision = z.output<typeof revision>
