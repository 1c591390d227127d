import * as z from 'zod'
import { OPS } from '../facts/claim.ts'
import { CLASHES, HOLDS, MARK_TYPES, OUTCOMES } from '../marks/marks.ts'
import { ORIGINS } from '../origin.ts'
import { scopeField } from '../scope.ts'
import { OUTCOMES as TRUST_OUTCOMES } from '../trust/score.ts'

const origin = z.enum(ORIGINS)

/** A mark that a commit made or lifted, less its actor. */
const marked = z.lazy(() =>
  z.object({
    type: z.enum(MARK_TYPES),
    memory: z.string(),
    other: z.string().optional(),
    origin,
    at: z.number(),
    from: z.number().optional(),
    partial: z.literal(true).optional(),
    /** Set on a move that took the memory from none of its readers. */
    widens: z.literal(true).optional(),
    /** Set if the mark is a question. */
    reason: z.enum([...HOLDS, ...CLASHES]).optional(),
    lifted: z.object({ at: z.number(), outcome: z.enum(OUTCOMES) }).optional(),
  }),
)
export type MarkRevision = z.output<typeof marked>

/** The place in time of a claim of `other`, which came after a claim of `memory` on the same key. */
const followed = z.lazy(() =>
  z.object({
    type: z.literal('follow'),
    memory: z.string(),
    /** The number of that earlier claim. It stands for the key, the scope and the conditions. */
    claim: z.int(),
    /** The fields of that scope which the later claim's has not. */
    across: z.array(scopeField).optional(),
    /** The later claim has no conditions, whatever the earlier one has. */
    unconditional: z.literal(true).optional(),
    /** The number of an earlier claim that says just the same. */
    restates: z.int().optional(),
    other: z.string(),
    op: z.enum(OPS),
    /** It ends only the member that the earlier claim names. */
    ofMember: z.literal(true).optional(),
    origin,
    at: z.number(),
    from: z.number(),
    until: z.number().optional(),
    commit: z.int().optional(),
  }),
)
export type ClaimRevision = z.output<typeof followed>

/** An owner has cut the inferred citation of `other` by `memory`. */
const cut = z.lazy(() =>
  z.object({ type: z.literal('cut'), memory: z.string(), other: z.string(), at: z.number() }),
)

/** An outcome in the trust record of the writer with that id. */
const judged = z.lazy(() =>
  z.object({
    type: z.literal('outcome'),
    writer: z.string(),
    outcome: z.enum(TRUST_OUTCOMES),
    memory: z.string().optional(),
    relayed: z.boolean(),
    writes: z.int(),
    at: z.number(),
  }),
)
export type TrustRevision = z.output<typeof judged>

/** What a commit did to an earlier memory or to a writer's trust. It holds ids and times, and no words. */
export const revision = z.union([marked, followed, cut, judged])
export type Revision = z.output<typeof revision>
