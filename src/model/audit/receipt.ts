import * as z from 'zod'
import { inferredReach } from '../copies/inferred-links.ts'
import { isGenuine, signed, trustedKeys } from '../keys/signature.ts'
import { scope } from '../scope.ts'
import { isoTime } from '../time.ts'
import { validate } from '../validation.ts'

export const RECEIPT_FORMAT = 'asknown-receipt/1' as const

export const personReceipt = z.strictObject({
  format: z.literal(RECEIPT_FORMAT),
  action: z.enum(['erase', 'restrict']),
  tenant: z.string(),
  user: z.string(),
  /** If this sets more than the user, the request covered only that part of the user's data. */
  scope,
  /** The id of its event in the audit log, which lists the memories. */
  id: z.string(),
  at: isoTime,
  /** How many memories were erased or restricted. `derived` counts those included only because they cite another. */
  memories: z.int(),
  derived: z.int(),
  ...inferredReach.shape,
  /** For a dry run of an erasure: how many memories are outside the person's own scope, and their first 100 ids. */
  elsewhere: z.strictObject({ memories: z.int(), ids: z.array(z.string()) }).optional(),
  /** How many memories could not be erased, and the legal holds or rules that prevented it. */
  kept: z.int(),
  keptBy: z.array(z.string()),
  /** For an erasure, whether the bytes are gone too, and if not, where they may still be. */
  scrubbed: z.boolean(),
  remains: z.array(z.string()),
  /** A dry run changes nothing, and its receipt says so. */
  dryRun: z.boolean(),
  /** The audit log's length and last hash after the event was appended. */
  log: z.strictObject({ size: z.int(), hash: z.string() }),
  ...signed,
})

/** The store's signed record of an erasure or a restriction at a person's request. */
export type PersonReceipt = z.output<typeof personReceipt>

export const SCRUB_FORMAT = 'asknown-scrub/1' as const

const scrubStatement = z.strictObject({
  format: z.literal(SCRUB_FORMAT),
  /** The statement covers everything that was erased before this time. */
  at: isoTime,
  /** Whether everything that Asknown can clear has been cleared. */
  finished: z.boolean(),
  /** What the scrub locks, and who is blocked meanwhile. */
  locks: z.array(z.string()),
  /** Where no erased data is left. */
  gone: z.array(z.string()),
  /** Where erased data may remain until the operator clears it. */
  remains: z.array(z.string()),
  /** A dry run changes nothing, and says only what would be locked. */
  dryRun: z.boolean(),
  ...signed,
})
/** The store's signed record of what a scrub has cleared. */
export type ScrubStatement = z.output<typeof scrubStatement>

const request = z.strictObject({
  receipt: z.discriminatedUnion('format', [personReceipt, scrubStatement]),
  key: trustedKeys.optional(),
})

/**
 * Whether a receipt or a scrub statement has a valid signature and is not from a dry run. No store is needed. Anyone
 * can sign a receipt with their own key, so pass the store's public key, which `posture` and every checkpoint include.
 *
 * @example
 * verifyReceipt(receipt, { key: checkpoint.key }) // true
 */
export function verifyReceipt(
  receipt: PersonReceipt | ScrubStatement,
  options: { key?: string | string[] } = {},
): boolean {
  const given = validate(request, { ...options, receipt })
  return !given.receipt.dryRun && isGenuine(given.receipt, given.key)
}
