import * as z from 'zod'
import { type Signer, signed } from '../keys/signature.ts'
import { type Instant, isoTime, toIso } from '../time.ts'
import type { Head } from './chain.ts'
import { personReceipt } from './receipt.ts'

const FORMAT = 'asknown-checkpoint/1'

export const checkpoint = z.strictObject({
  format: z.literal(FORMAT),
  tenant: z.string(),
  /** How many events the log held, and the hash of the last. */
  size: z.int().min(0),
  hash: z.string(),
  at: isoTime,
  ...signed,
})

/** The store's signature on the log's head. Keep it somewhere that the log's operators cannot write to. */
export type Checkpoint = z.output<typeof checkpoint>

/** A signed log head that was kept outside the store: a checkpoint, or a person's receipt. */
export const attestation = z.discriminatedUnion('format', [checkpoint, personReceipt])
export type Attestation = z.output<typeof attestation>

export function headIn(kept: Attestation): Head {
  return 'log' in kept ? kept.log : kept
}

export function signCheckpoint(
  signer: Signer,
  tenant: string,
  head: Head,
  at: Instant,
): Checkpoint {
  return signer.sign({ format: FORMAT, tenant, size: head.size, hash: head.hash, at: toIso(at) })
}
