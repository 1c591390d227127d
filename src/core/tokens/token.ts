import { hash } from 'node:crypto'
import type { Bearer } from '../../model/credential.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Keys } from '../../model/keys/keys.ts'
import type { Instant } from '../../model/time.ts'
import type { StoredToken } from '../../storage/memory/tokens.ts'

/** Lets secret scanners, including ours, recognise a token. */
export const TOKEN_PREFIX = 'asknown_'

export interface TokenTerms extends Bearer {
  id: string
  createdAt: Instant
  expiresAt: Instant
}

/** What can be read from a token without a query. */
export interface TokenLabel {
  id: string
  tenant: string
  digest: string
}

/**
 * A token is its id and tenant, encrypted with the store's key under a random nonce. A forged token thus fails
 * without a query, so guesses never reach the database. The tenant is needed to find the token's row under row-level
 * security.
 */
export function mint(keys: Keys, id: string, tenant: string): { token: string; digest: string } {
  const token = TOKEN_PREFIX + keys.for('tokens').encrypt(`${id} ${tenant}`)
  return { token, digest: digestOf(token) }
}

export function labelOf(keys: Keys, token: string): TokenLabel | undefined {
  const sealed = token.slice(TOKEN_PREFIX.length)
  // Base64 decoding ignores stray characters, so require the canonical form.
  if (Buffer.from(sealed, 'base64url').toString('base64url') !== sealed) return undefined
  const [id, ...tenant] = keys.for('tokens').decrypt(sealed)?.split(' ') ?? []
  return id ? { id, tenant: tenant.join(' '), digest: digestOf(token) } : undefined
}

export function termsOf(keys: Keys, { id, sealed }: StoredToken): TokenTerms {
  const terms: TokenTerms | null = JSON.parse(keys.decrypt(sealed ?? '') ?? 'null')
  if (terms?.id === id) return terms
  throw new AsknownError('CORRUPT', `The record of token ${id} is damaged. Revoke it.`)
}

function digestOf(token: string): string {
  return hash('sha256', token, 'base64url')
}
