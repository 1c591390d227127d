import { hash, randomBytes } from 'node:crypto'
import type { Credential } from '../../model/credential.ts'
import { CredentialRefusal } from './problem.ts'

/** In minutes. */
export const LINK_LIFE = 10

/** Signs browsers in as one fixed caller, with one-time codes. Codes and sessions last only as long as the process. */
export class SignInLinks {
  readonly #credential: Credential
  readonly #now: () => number
  /** Keyed by digest, so that lookup timing reveals nothing about a secret. */
  readonly #expiries = new Map<string, number>()
  readonly #sessions = new Set<string>()

  constructor(credential: Credential, now: () => number = Date.now) {
    this.#credential = credential
    this.#now = now
  }

  /** The code is in the fragment, which a browser sends to no server and in no `Referer`. */
  linkTo(url: string): string {
    const code = newSecret()
    this.#expiries.set(digestOf(code), this.#now() + LINK_LIFE * 60_000)
    return `${url}/#/sign-in?code=${code}`
  }

  /** Exchanges a one-time code for a bearer token. */
  redeem(code: string): string {
    const expiry = this.#expiries.get(digestOf(code)) ?? 0
    this.#expiries.delete(digestOf(code))
    if (expiry <= this.#now()) {
      const remedy = 'For a new one, press Enter in the terminal that printed it.'
      throw new CredentialRefusal(
        401,
        'FORBIDDEN',
        `This link is used up or has expired. ${remedy}`,
      )
    }
    const token = newSecret()
    this.#sessions.add(digestOf(token))
    return token
  }

  credentialOf(token: string): Credential | undefined {
    return this.#sessions.has(digestOf(token)) ? this.#credential : undefined
  }
}

function newSecret(): string {
  return randomBytes(24).toString('hex')
}

function digestOf(secret: string): string {
  return hash('sha256', secret)
}
