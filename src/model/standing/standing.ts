import * as z from 'zod'
import { drift, driftInWords } from '../anchors/anchor.ts'

/** In order of precedence: a memory has the first that applies. */
export const STANDINGS = [
  'erased',
  'retracted',
  'quarantined',
  'pending',
  'archived',
  'superseded',
  'contested',
  'stale',
  'current',
] as const
export type Standing = (typeof STANDINGS)[number]

/** Whether a memory with this standing is still taken to be true. */
export function stands(standing: Standing): boolean {
  return standing === 'current' || standing === 'stale' || standing === 'contested'
}

/** Whether a memory with this standing waits for a reviewer. */
export function waits(standing: Standing): boolean {
  return standing === 'pending' || standing === 'quarantined'
}

/** Whether a memory was quarantined and never cleared, even if it has since been retracted. */
export function isSuspect({ standing, reason }: Status): boolean {
  return standing === 'quarantined' || reason?.suspect === true
}

/** Whether only reviewers may read the memory's text. */
export function isForReviewers(status: Status): boolean {
  const { cause, withheld = false } = status.reason ?? {}
  return isSuspect(status) || cause === 'narrower_source' || withheld
}

/** A description of each cause of a standing. `@` stands for the id of the memory that caused it. */
const CAUSES = {
  recorded: 'recorded',
  withdrawn: 'no longer vouched for',
  voided: 'it was never true',
  corrected: 'corrected by @',
  moved: 'moved to another scope, as @',
  rejected: 'rejected in review',
  reprocessed: 'another extractor has read its turn since',
  quoted: 'so is the turn that it quotes, @',
  hidden_characters: 'it holds hidden characters',
  forged_frame: 'it imitates the markup of a prompt',
  instruction: 'it seems to hold instructions aimed at a later reader',
  flood: 'its writer saved too much, or too much of the same, in a few minutes',
  suspect_evidence: 'it cites a quarantined memory',
  probation:
    'its writer is on probation, since earlier writes were rejected, voided or quarantined',
  challenge: "it challenges a stronger origin's memory",
  rejected_before: 'a reviewer rejected the same before',
  voided_source: 'it repeats a memory that was found to be untrue',
  narrower_source: 'it repeats a memory that some of its readers may not read',
  refused_origin: "a key's definition does not allow its origin",
  external: 'its claims have an external origin',
  inferred: 'an extractor inferred it',
  proposed: 'it is only proposed',
  unproven: 'it is a procedure that no owner has approved',
  demoted: 'it is a procedure that has started to fail',
  unreviewed: 'it left the queue with no verdict',
  retention: 'a retention rule archived it',
  decayed: 'it was minor, and long cold',
  replaced: 'replaced by @',
  duplicate: 'it says the same as @, and is kept in case that is undone or erased with its writer',
  expired: 'its validity ended',
  followed: 'its claims were followed by those of @',
  challenged: 'challenged by @',
  retraction_proposed: 'an agent asks to retract it',
  tied: 'its claim ties with that of @',
  dependency_superseded: 'it depends on @, which is superseded',
  dependency_retracted: 'it depends on @, which is retracted',
  dependency_erased: 'it depends on @, which was erased',
  replacement_erased: 'it had been replaced, and its replacement was erased',
  anchor_changed: 'the code that it is anchored to differs',
  revalidated: 'checked against the code',
  accepted: 'accepted in review',
  upheld: 'upheld in review',
  restored: 'what stood against it no longer does',
} as const
export type Cause = keyof typeof CAUSES

export const reason = z.object({
  cause: z.enum(Object.keys(CAUSES) as Cause[]),
  /** The memory that caused the standing, if there is one and the caller may see it. */
  memory: z.string().optional(),
  /** The actor who caused the standing, if any. */
  actor: z.string().optional(),
  /** For a retracted memory: it was in quarantine, and nobody cleared it. */
  suspect: z.literal(true).optional(),
  /** The memory copies another that has fewer readers, and no reviewer accepted it. */
  withheld: z.literal(true).optional(),
  /** For `anchor_changed`: each anchor that differs in the caller's checkout. */
  anchors: z.array(drift).optional(),
})
export type Reason = z.output<typeof reason>

export interface Status {
  standing: Standing
  /** Absent when it is `current`. */
  reason?: Reason
}

/** `stale (it depends on …)`, or the standing alone. */
export function statusInWords({ standing, reason }: Status): string {
  return reason ? `${standing} (${inWords(reason)})` : standing
}

export function inWords({ cause, memory = 'another memory', anchors }: Reason): string {
  const [first, ...others] = anchors ?? []
  if (first) return driftInWords(first) + (others.length > 0 ? `, and ${others.length} more` : '')
  return CAUSES[cause].replace('@', memory)
}

export function waitingInWords(count: number): string {
  const subject = count === 1 ? '1 memory waits' : `${count} memories wait`
  return `${subject} for the user's review, with: asknown review`
}
