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
  /** If it sets more than the user, the request reached only that part of what is theirs. */
  scope,
  /** The id of its event in the audit log, which lists the memories. */
  id: z.string(),
  at: isoTime,
  /** How many memories were erased or restricted, and how many of them only for citing another. */
  memories: z.int(),
  derived: z.int(),
  ...inferredReach.shape,
  /** In the dry run of an erasure: how many are not in the person's own scope, and the first 100 ids of those. */
  elsewhere: z.strictObject({ memories: z.int(), ids: z.array(z.string()) }).optional(),
  /** How many could not be erased, and the legal holds or rules that keep them. */
  kept: z.int(),
  keptBy: z.array(z.string()),
  /** For an erasure, whether the bytes are gone too, and if not, where they may still be. */
  scrubbed: z.boolean(),
  remains: z.array(z.string()),
  /** A dry run changes nothing, and its receipt says so. */
  dryRun: z.boolean(),
  /** The audit log's length and last hash, once it held the event. */
  log: z.strictObject({ size: z.int(), hash: z.string() }),
  ...signed,
})

/** The store's signed word on what it did at a person's request. */
export type PersonReceipt = z.output<typeof personReceipt>

export const SCRUB_FORMAT = 'asknown-scrub/1' as const

const scrubStatement = z.strictObject({
  format: z.literal(SCRUB_FORMAT),
  /** It speaks of all that was erased before this time. */
  at: isoTime,
  /** Whether all that Asknown can clear is cleared. */
  finished: z.boolean(),
  /** What the scrub locks, and whom that stops. */
  locks: z.array(z.string()),
  /** Where no erased data is left. */
  gone: z.array(z.string()),
  /** Where some may be, until the operator clears it. */
  remains: z.array(z.string()),
  /** A dry run changes nothing, and says only what would be locked. */
  dryRun: z.boolean(),
  ...signed,
})
/** The store's signed word on what a scrub has cleared. */
export type ScrubStatement = z.output<typeof scrubStatement>

const request = z.strictObject({
  receipt: z.discriminatedUnion('format', [personReceipt, scrubStatement]),
  key: trustedKeys.optional(),
})

/**
 * Whether a receipt or a scrub's statement is as it was signed, and of something that was done: a dry run's is not. It needs
 * no store. Anyone can sign one with a key of their own, so give the store's public key, which
 * `posture` and every checkpoint have.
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
