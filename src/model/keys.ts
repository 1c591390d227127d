import { createHmac, createSecretKey, hkdfSync, type KeyObject } from 'node:crypto'
import { stringify } from 'safe-stable-stringify'
import { buildScope, type LocalScope, scopeKey } from './scope.ts'
import { normalForm } from './text/normal-form.ts'

const HASH_BYTES = 16

/**
 * The store's keyed hashes. Each can recognise a value when it is presented again, and tells
 * nothing about the value to anyone without the store's secret.
 */
export class Keys {
  readonly #key: KeyObject

  constructor(secret: string) {
    this.#key = createSecretKey(Buffer.from(hkdfSync('sha256', secret, '', 'asknown/hashes', 32)))
  }

  /** Kept in the store, to notice when it is opened with another secret. */
  get fingerprint(): string {
    return this.#hash('fingerprint')
  }

  /** Equal for the same text, up to Unicode form and white space, in the same scope and thread. */
  text(tenant: string, scope: LocalScope, text: string, thread?: string): string {
    const plain = normalForm(text, 'NFC').trim().replace(/\s+/g, ' ')
    return this.#hash('text', tenant, scopeKey(scope), thread ?? null, plain)
  }

  idempotencyKey(tenant: string, scope: LocalScope, actor: string, key: string): string {
    return this.#hash('idempotency', tenant, scopeKey(scope), actor, key)
  }

  input(tenant: string, input: object): string {
    return this.#hash('input', tenant, stringify(input))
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
