import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto'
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

/** AES Key Wrap, with the initial value that RFC 3394 gives it. */
const KEY_WRAP = 'id-aes256-wrap'
const KEY_WRAP_CHECK = Buffer.alloc(8, 0xa6)

function derive(from: string | KeyObject, use: string): Buffer {
  return Buffer.from(hkdfSync('sha256', from, '', use, KEY_BYTES))
}

function wrappingKey(secret: string): Buffer {
  return derive(secret, 'asknown/wrapping')
}

/**
 * The store's keyed hashes. Each can recognise a value when it is presented again, and tells
 * nothing about the value to anyone without the store's secret.
 */
export class Keys {
  readonly #key: KeyObject
  #signer: Signer | undefined

  private constructor(key: Uint8Array) {
    this.#key = createSecretKey(key)
  }

  static generate(): Keys {
    return new Keys(randomBytes(KEY_BYTES))
  }

  /** The keys that `wrap` encrypted, or undefined if that was with another secret. */
  static unwrap(wrapped: string, secret: string): Keys | undefined {
    try {
      const decipher = createDecipheriv(KEY_WRAP, wrappingKey(secret), KEY_WRAP_CHECK)
      return new Keys(Buffer.concat([decipher.update(wrapped, 'base64url'), decipher.final()]))
    } catch {
      return undefined
    }
  }

  /** The store keeps its keys in this form, so that a copy of it can have another secret. */
  wrap(secret: string): string {
    const cipher = createCipheriv(KEY_WRAP, wrappingKey(secret), KEY_WRAP_CHECK)
    return Buffer.concat([cipher.update(this.#key.export()), cipher.final()]).toString('base64url')
  }

  /** Signs checkpoints and receipts. It follows from the store's key, so a copy has the same. */
  get signer(): Signer {
    this.#signer ??= new Signer(derive(this.#key, 'asknown/signing'))
    return this.#signer
  }

  /** Keys of their own for one use, which take both the store's secret and these names. */
  for(...names: string[]): Keys {
    return new Keys(
      createHmac('sha256', derive(this.#key, 'asknown/uses'))
        .update(JSON.stringify(names))
        .digest(),
    )
  }

  /** The key itself, for a library that signs by its own means. Take it from keys `for` that use. */
  export(): Uint8Array {
    return this.#key.export()
  }

  /** For what the log keeps on the store's behalf. */
  encrypt(text: string): string {
    const nonce = randomBytes(NONCE_BYTES)
    const cipher = createCipheriv(CIPHER, derive(this.#key, 'asknown/sealing'), nonce)
    const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]
    return Buffer.concat(parts).toString('base64url')
  }

  /** Undefined if another store encrypted it. */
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

  /** Finds a recall by the host's name for it. */
  label(tenant: string, label: string): string {
    return this.#hash('label', tenant, label)
  }

  idempotencyKey(tenant: string, scope: LocalScope, actor: string, key: string): string {
    return this.#hash('idempotency', tenant, scopeKey(scope), actor, key)
  }

  input(tenant: string, input: object): string {
    return this.#hash('input', tenant, stringify(input))
  }

  /** Ties the claims on a subject and key together, also once those are erased. */
  fact(tenant: string, subject: string, key: string): string {
    return this.#hash('fact', tenant, subject, key)
  }

  /** A fact's claims in one scope. */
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

  /** A scope without its names. Sealed scopes compare with each other as the plain ones do. */
  seal(tenant: string, scope: LocalScope): LocalScope {
    return buildScope((field) => scope[field] && this.#hash('scope', tenant, field, scope[field]))
  }

  #hash(...parts: (string | null)[]): string {
    const digest = createHmac('sha256', this.#key).update(JSON.stringify(parts)).digest()
    return digest.toString('base64url', 0, HASH_BYTES)
  }
}
