import * as z from 'zod'
import type { Burst } from '../screening/flood.ts'
import type { Instant } from '../time.ts'
import { TRUST_STATUSES, type TrustStatus } from './score.ts'

/** What a trust score belongs to: an actor that is not an owner, within one user's scope or with no user. */
export interface Writer {
  /** Its sequence number among the tenant's writers. */
  seq: number
  /** Random, so that the audit log can still refer to the writer after it is erased. */
  id: string
  actor: string
  user: string | undefined
  /** As of the last outcome. Time can only improve a status, so a write reads the outcomes only if this is not `trusted`. */
  status: TrustStatus
  firstSeen: Instant
  /** How many of the writer's memories were accepted without review. */
  writes: number
  burst: Burst
}

export const writerTrust = z.object({
  actor: z.string(),
  /** The user in whose scope the score applies. Absent for the actor's writes with no user. */
  user: z.string().optional(),
  /** From 0 to 1. A new writer has 0.8. */
  score: z.number(),
  /** On `probation` its writes wait for review. When `blocked` they are refused. */
  status: z.enum(TRUST_STATUSES),
})
export type WriterTrust = z.output<typeof writerTrust>

export function rounded(figure: number): number {
  return Math.round(figure * 1000) / 1000
}
