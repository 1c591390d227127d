import * as z from 'zod'
import type { Burst } from '../screening/flood.ts'
import type { Instant } from '../time.ts'
import { TRUST_STATUSES, type TrustStatus } from './score.ts'

/** An actor that is no owner, within one user's scope or within none. A score belongs to this. */
export interface Writer {
  /** Its place in the order of its tenant's writers. */
  seq: number
  /** Random, so that the audit log can name it when it is erased. */
  id: string
  actor: string
  user: string | undefined
  /** As of its last outcome. Time can only have improved it. */
  status: TrustStatus
  firstSeen: Instant
  /** How many of its memories were let in with no review. */
  writes: number
  burst: Burst
}

export const writerTrust = z.object({
  actor: z.string(),
  /** The user within whose scope the score holds. Absent for what it writes with no user. */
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
