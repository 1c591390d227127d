import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto'
import { aeskw } from '@noble/ciphers/aes.js'
import { stringify } from 'safe-stable-stringify'
import { buildScope, type LocalScope, scopeKey } from '../scope.ts'
import { foldCase } from '../text/fold.ts'
import { normalForm } from '../text/normal-form.ts'
import { Signer } from './signature.ts'

const HASH_BYTES = 16
const KEY_BYTES = 32

const CIPHER = 'aes-256-gcm'
const NONCE_BYTES = 12
const TAG_BYTES = 16

function derive(from: string | KeyObject, use: string): Buffer {
  return Buffer.from(hkdfSync('sha256', from, '', use, KEY_BYTES))
}

/** AES Key Wrap (RFC 3394), from a library because Bun and Deno lack it. */
function keyWrap(secret: string): ReturnType<typeof aeskw> {
  return aeskw(derive(secret, 'asknown/wrapping'))
}

/**
 * The store's keys, for keyed hashes, encryption and signing. A keyed hash recognises a value that is presented again,
 * and reveals nothing about the value to anyone without the store's secret.
 */
export class Keys {
  readonly #key: KeyObject
  /** The seeds of all signing keys after the first, concatenated. */
  readonly #seeds: Uint8Array
  #signers: Signer[] | undefined

  private constructor(bytes: Uint8Array) {
    this.#key = createSecretKey(bytes.subarray(0, KEY_BYTES))
    this.#seeds = bytes.subarray(KEY_BYTES)
  }

  static generate(): Keys {
    return new Keys(randomBytes(KEY_BYTES))
  }

  /** Decrypts the output of `wrap`. Undefined if the secret is wrong. */
  static unwrap(wrapped: string, secret: string): Keys | undefined {
    try {
      return new Keys(keyWrap(secret).decrypt(Buffer.from(wrapped, 'base64url')))
    } catch {
      return undefined
    }
  }

  /** The keys are stored encrypted with the secret, so that the secret can change while the keys stay the same. */
  wrap(secret: string): string {
    return Buffer.from(keyWrap(secret).encrypt(this.#bytes())).toString('base64url')
  }

  /** Signs checkpoints and receipts. */
  get signer(): Signer {
    return this.signers.at(-1) as Signer
  }

  /** Derived from the store's key and never changes, so it identifies the store that a copy or a backup came from. */
  get firstSigner(): Signer {
    return this.signers[0] as Signer
  }

  /** Every signer that the store has had, oldest first. */
  get signers(): readonly Signer[] {
    if (this.#signers) return this.#signers
    const seeds: Uint8Array[] = [derive(this.#key, 'asknown/signing')]
    for (let at = 0; at < this.#seeds.length; at += KEY_BYTES)
      seeds.push(this.#seeds.subarray(at, at + KEY_BYTES))
    this.#signers = seeds.map((seed) => new Signer(seed))
    return this.#signers
  }

  get publicKeys(): string[] {
    return this.signers.map(({ key }) => key)
  }

  /** The public keys before the current one. */
  get formerKeys(): string[] {
    return this.publicKeys.slice(0, -1)
  }

  /** The same keys plus a new, random signing key, which cannot be derived from the old keys. */
  withNewSigner(): Keys {
    return new Keys(Buffer.concat([this.#bytes(), randomBytes(KEY_BYTES)]))
  }

  /** Derives separate keys for one purpose from the store's key and `names`. */
  for(...names: string[]): Keys {
    return new Keys(
      createHmac('sha256', derive(this.#key, 'asknown/uses'))
        .update(JSON.stringify(names))
        .digest(),
    )
  }

  /** The raw key, for a library that does its own signing. Call this only on keys derived with `for`. */
  export(): Uint8Array {
    return this.#key.export()
  }

  /** Authenticated encryption, for example of the rule texts that the audit log keeps. */
  encrypt(text: string): string {
    const nonce = randomBytes(NONCE_BYTES)
    const cipher = createCipheriv(CIPHER, derive(this.#key, 'asknown/sealing'), nonce)
    const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]
    return Buffer.concat(parts).toString('base64url')
  }

  /** Undefined if the text was encrypted with another key, or was altered. */
  decrypt(sealed: string): string | undefined {
    const bytes = Buffer.from(sealed, 'base64url')
    const nonce = bytes.subarray(0, NONCE_BYTES)
    try {
      const decipher = createDecipheriv(CIPHER, derive(this.#key, 'asknown/sealing'), nonce)
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES))
      const text = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES))
      return Buffer.concat([text, decipher.final()]).toString()
    } catch {
      return undefined
    }
  }

  /** Equal for the same text, up to Unicode form and white space, in the same scope and thread. */
  text(tenant: string, scope: LocalScope, text: string, thread?: string): string {
    const plain = normalForm(text, 'NFC')
      .trim()
      .replace(/\s{2,}|[^\S ]/g, ' ')
    return this.#hash('text', tenant, scopeKey(scope), thread ?? null, plain)
  }

  thread(tenant: string, scope: LocalScope, thread: string): string {
    return this.#hash('thread', tenant, scopeKey(scope), thread)
  }

  /** The hash by which a recall is found from the host's label for it. */
  label(tenant: string, label: string): string {
    return this.#hash('label', tenant, label)
  }

  idempotencyKey(tenant: string, scope: LocalScope, actor: string, key: string): string {
    return this.#hash('idempotency', tenant, scopeKey(scope), actor, key)
  }

  input(tenant: string, input: object): string {
    return this.#hash('input', tenant, stringify(input))
  }

  /** Groups the claims on a subject and key, even after the claims are erased. */
  fact(tenant: string, subject: string, key: string): string {
    return this.#hash('fact', tenant, subject, key)
  }

  /** Groups a fact's claims in one scope. */
  topic(fact: string, scope: LocalScope): string {
    return this.#hash('topic', fact, scopeKey(scope))
  }

  /** Equal for the same words in the same place, up to case, white space, quotes and a full stop. */
  statement(place: readonly string[], said: string): string {
    const plain = foldCase(normalForm(said, 'NFC'))
      .replace(/[\s"']/g, '')
      .replace(/[.!]$/, '')
    return this.#hash('statement', ...place, plain)
  }

  /** A scope with each name replaced by its keyed hash. Hashed scopes compare with each other as plain scopes do. */
  hashScope(tenant: string, scope: LocalScope): LocalScope {
    return buildScope((field) => scope[field] && this.#hash('scope', tenant, field, scope[field]))
  }

  #bytes(): Buffer {
    return Buffer.concat([this.#key.export(), this.#seeds])
  }

  #hash(...parts: (string | null)[]): string {
    const digest = createHmac('sha256', this.#key).update(JSON.stringify(parts)).digest()
    return digest.toString('base64url', 0, HASH_BYTES)
  }
}
