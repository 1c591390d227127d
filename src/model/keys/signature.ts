import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto'
import * as z from 'zod'
import { canonical } from '../json.ts'

/** What precedes the 32 bytes of an Ed25519 private key in PKCS #8. See RFC 8410, section 7. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')

export const signed = {
  /** The store's public key. */
  key: z.string().regex(/^[\w-]{43}$/, 'must be an Ed25519 public key in base64url'),
  /** Covers all other fields, as canonical JSON. */
  signature: z.string().max(128),
}

export interface Signed {
  key: string
  signature: string
}

export class Signer {
  /** The public key. */
  readonly key: string
  readonly #secret: KeyObject

  constructor(seed: Uint8Array) {
    const key = Buffer.concat([PKCS8_PREFIX, seed])
    this.#secret = createPrivateKey({ key, format: 'der', type: 'pkcs8' })
    this.key = String(createPublicKey(this.#secret).export({ format: 'jwk' }).x)
  }

  /** A statement includes its format, so that one kind of statement cannot be passed off as another. */
  sign<Format extends string, Statement extends { format: Format }>(
    statement: Statement,
  ): Statement & Signed {
    const body = { ...statement, key: this.key }
    const signature = sign(null, Buffer.from(canonical(body)), this.#secret)
    return { ...body, signature: signature.toString('base64url') }
  }
}

/** A public key, or several for a store that has changed its key. */
export const trustedKeys = z.union([signed.key, z.array(signed.key).min(1)], {
  error: 'must be an Ed25519 public key in base64url, or a list of them',
})

/** Whether a statement's signature is valid for its own key, and that key is among `expected`, if given. */
export function isGenuine(
  { signature, ...body }: Signed,
  expected: string | readonly string[] = body.key,
): boolean {
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: body.key }, format: 'jwk' })
  const bytes = Buffer.from(signature, 'base64url')
  return (
    [expected].flat().includes(body.key) &&
    bytes.toString('base64url') === signature &&
    verify(null, Buffer.from(canonical(body)), key, bytes)
  )
}
