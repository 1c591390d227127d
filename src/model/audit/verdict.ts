import { z } from 'zod'

export const FAULTS = {
  altered: 'the event was edited or moved',
  missing: 'the event was deleted or moved',
  renamed: 'the name of its actor or scope was edited',
  cut: 'the log was cut off before this event',
  behind: 'the store has seen a log that this one does not continue',
  rewritten:
    'the log does not pass through the checkpoint, so this or an earlier event was changed',
  signature: 'the checkpoint was edited, or is not of this store and tenant',
  edited: 'a stored memory is not as this event wrote it',
  added: 'the store holds a memory that no event wrote, or that was erased',
  removed: 'a memory that this event wrote is gone, and no event erased it',
} as const
export type Fault = keyof typeof FAULTS

const discrepancy = z.object({
  id: z.string(),
  fault: z.enum(['edited', 'added', 'removed']),
  /** The position of the event that wrote the memory. */
  at: z.int().optional(),
})
export type Discrepancy = z.output<typeof discrepancy>

export const verdict = z.object({
  ok: z.boolean(),
  /** How many events the log holds. */
  size: z.int(),
  fault: z.enum(Object.keys(FAULTS) as Fault[]).optional(),
  /** The position of the first bad event, from 1. */
  at: z.int().optional(),
  /** How many of the events are only in archives. */
  archived: z.int().optional(),
  /** For an upkeep, how many events it read, if not all. */
  checked: z.int().optional(),
  /** Whether the log could also be compared with the log head that the store recorded. */
  anchored: z.boolean(),
  /** For a deep check: how many memories were read, how many are faulty, and the first 100 faults. */
  memories: z
    .object({ checked: z.int(), faulty: z.int(), faults: z.array(discrepancy) })
    .optional(),
})
export type Verdict = z.output<typeof verdict>

export function describeFault({ fault = 'altered', at }: Verdict): string {
  return `The check fails${at ? ` at event ${at}` : ''} (${fault}): ${FAULTS[fault]}.`
}
