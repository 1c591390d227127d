import { z } from 'zod'
import { isGenuine, type Signer, signed } from './signature.ts'

const FORMAT = 'asknown-succession/1'
const CONSENT_FORMAT = 'asknown-next-key/1'

/** Proof that two keys belong to the same store. Both keys sign, so that a stranger cannot claim either. */
export const succession = z.strictObject({
  format: z.literal(FORMAT),
  former: z.strictObject({ format: z.literal(CONSENT_FORMAT), next: signed.key, ...signed }),
  ...signed,
})
export type KeySuccession = z.output<typeof succession>

/** A succession from each former signer to the current signer. */
export function successionsOf(signers: readonly Signer[]): KeySuccession[] {
  const current = signers.at(-1) as Signer
  return signers.slice(0, -1).map((signer) => {
    const former = signer.sign({ format: CONSENT_FORMAT, next: current.key })
    return current.sign({ format: FORMAT, former })
  })
}

export function leadsTo(key: string, statement: KeySuccession): boolean {
  const { former } = statement
  return isGenuine(statement, key) && isGenuine(former) && former.next === key
}
