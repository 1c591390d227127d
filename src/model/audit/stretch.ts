import { z } from 'zod'
import { isGenuine, type Signer, signed } from '../keys/signature.ts'
import { type ChainLink, type Head, hashAfter, headAt } from './chain.ts'

const FORMAT = 'asknown-stretch/1'
/** In characters of 6 bits. */
const PRINT_LENGTH = 8
const DIGEST_LENGTH = 22

export const stretch = z.strictObject({
  format: z.literal(FORMAT),
  tenant: z.string(),
  /** The chain's head before the stretch's first event. */
  from: z.strictObject({ size: z.int(), hash: z.string() }),
  /** A prefix of each event's hash, concatenated. */
  prints: z.string(),
  /** The position and digest of each event that stays in the log. The stretch's last event always stays. */
  kept: z.array(z.tuple([z.int(), z.string()])),
  /** The time of its last event. */
  at: z.number(),
  /**
   * By public key. Every key of the store signs, and verification requires the newest. So a retired key cannot forge a
   * stretch, and a store that was restored to an older key still accepts it.
   */
  signatures: z.record(signed.key, signed.signature),
})
/**
 * A signed summary that stands in the log for a run of archived events. Without the signature, anyone who can write to
 * the log could pass off a deletion as an archive. Only reads are archived: the events that restores, undos and deep
 * checks need are `kept`, so none of them needs the archive.
 */
export type Stretch = z.output<typeof stretch>

export function signStretch(
  signers: readonly Signer[],
  { tenant, from }: { tenant: string; from: Head },
  events: readonly ChainLink[],
  stays: (event: ChainLink) => boolean,
): Stretch {
  const last = events.at(-1) as ChainLink
  const body: Omit<Stretch, 'signatures'> = {
    format: FORMAT,
    tenant,
    from,
    prints: events.map((event) => event.hash.slice(0, PRINT_LENGTH)).join(''),
    kept: events
      .filter((event) => event === last || stays(event))
      .map((event): [number, string] => [event.seq, digestOfLink(event)]),
    at: last.at,
  }
  return countersigned({ ...body, signatures: {} }, signers)
}

export function countersigned(
  { signatures, ...body }: Stretch,
  signers: readonly Signer[],
): Stretch {
  const more = signers.map((signer) => [signer.key, signer.sign(body).signature])
  return { ...body, signatures: { ...signatures, ...Object.fromEntries(more) } }
}

/** Whether all of `keys` have signed the stretch. If `keys` is empty, any valid signature is enough. */
export function isSignedBy({ signatures, ...body }: Stretch, keys: readonly string[]): boolean {
  const hasSigned = (key: string): boolean =>
    isGenuine({ ...body, key, signature: signatures[key] ?? '' })
  return keys.length > 0 ? keys.every(hasSigned) : Object.keys(signatures).some(hasSigned)
}

/** The stretch truncated after `last`, which becomes a kept event. The result is unsigned. */
export function cutAfter(whole: Stretch, last: ChainLink): Stretch {
  return {
    ...whole,
    prints: whole.prints.slice(0, (last.seq - whole.from.size) * PRINT_LENGTH),
    kept: [...whole.kept.filter(([seq]) => seq < last.seq), [last.seq, digestOfLink(last)]],
    at: last.at,
    signatures: {},
  }
}

/** The position of its last event. */
export function endOf({ from, prints }: Stretch): number {
  return from.size + prints.length / PRINT_LENGTH
}

export function spans(within: Stretch, position: number): boolean {
  return position > within.from.size && position <= endOf(within)
}

/** Whether the stretch has an event with the head's position and hash. */
export function passesThrough(within: Stretch, head: Head): boolean {
  return spans(within, head.size) && head.hash.startsWith(printAt(within, head.size))
}

/** Whether the last event of `first` is also in `second`. */
export function haveSameEnd(first: Stretch, second: Stretch): boolean {
  return printAt(first, endOf(first)) === printAt(second, endOf(first))
}

function printAt({ from, prints }: Stretch, position: number): string {
  const at = (position - from.size - 1) * PRINT_LENGTH
  return prints.slice(at, at + PRINT_LENGTH)
}

/** A standalone digest for a kept event. Its chain hash cannot be checked once the previous event is archived. */
export function digestOfLink(event: ChainLink): string {
  return hashAfter(headAt(event), event).slice(0, DIGEST_LENGTH)
}
