import { contentsOf } from '../../core/runtime/runtime.ts'
import type { Started } from '../../core/start.ts'
import { labelOf, TOKEN_PREFIX } from '../../core/tokens/token.ts'
import { recordRejection, type Suspect, verifyToken } from '../../core/tokens/verify.ts'
import {
  type Credential,
  callerFor,
  type Narrowing,
  type Rejection,
} from '../../model/credential.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import { type JwtVerifier, jwtVerifier } from './jwt.ts'
import { traceOf } from './log.ts'
import type { Monitor } from './monitor.ts'
import { challenge } from './oauth.ts'
import type { ServerSettings } from './options.ts'
import { CredentialRefusal, statusOf } from './problem.ts'
import { RateLimit } from './rate-limit.ts'

const WHY: Record<Exclude<Rejection, 'overreach'>, string> = {
  missing: 'This takes a credential. Send "Authorization: Bearer TOKEN".',
  malformed:
    'The credential is neither a token nor a JWT that this server takes. Copy it again, with no quotes.',
  unknown: "The token is not one of this store's. Copy it again, or ask for a new one.",
  expired: 'The credential has expired. Get a new one.',
  revoked: 'The token has been revoked. Ask for a new one.',
  erased: 'The token was revoked when its user was erased. Ask for a new one.',
  signature: "The JWT is not signed with a key of this server's provider. Sign in there.",
  issuer: "The JWT's issuer is not exactly that of this server's provider. Sign in there.",
  audience: 'The JWT is meant for another audience. Get one for this server.',
  role: "The JWT's claim for the role has no value that this server knows. Ask its operator.",
  claims: 'The JWT is not valid yet, or lacks its expiry or a claim for the actor or scope.',
}

/** Identifies the caller, and logs rejected credentials. Only verified credentials are rate-limited. */
export class Authenticator {
  readonly #store: Started
  readonly #monitor: Monitor
  readonly #limit: RateLimit
  readonly #verifyJwt: JwtVerifier | undefined
  readonly #provider: ServerSettings['jwt']
  readonly #links: ServerSettings['links']

  constructor(store: Started, settings: ServerSettings, monitor: Monitor) {
    this.#store = store
    this.#monitor = monitor
    this.#provider = settings.jwt
    this.#links = settings.links
    this.#limit = new RateLimit(settings)
    this.#verifyJwt = settings.jwt && jwtVerifier(settings.jwt, store.runtime.clock)
  }

  /** `metadata` is the URL that tells a client where to get a credential. */
  async identify(authorization: string | undefined, metadata: string): Promise<Credential> {
    const [found, suspect = {}] = await this.#verify(authorization)
    if (typeof found !== 'string') return found
    await this.#monitor.rejected({ reason: found, token: suspect.token }, (count) =>
      this.#record(suspect, found, count),
    )
    const error = found === 'role' ? 'insufficient_scope' : 'invalid_token'
    throw new CredentialRefusal(
      statusOf(found),
      found === 'erased' ? 'ERASED' : 'FORBIDDEN',
      WHY[found as keyof typeof WHY],
      challenge(this.#provider, metadata, found === 'missing' ? undefined : error),
    )
  }

  /** A request for more than the credential grants is logged under the credential's own identity. */
  async callerFor(credential: Credential, asked: Narrowing): Promise<Caller> {
    const caller = orRefusal(() => callerFor(credential, asked))
    if (!(caller instanceof AsknownError)) return caller
    await this.#record(callerFor(credential), 'overreach', 1)
    throw caller
  }

  async #verify(authorization: string | undefined): Promise<[Credential | Rejection, Suspect?]> {
    if (!authorization) return ['missing']
    const [, given] = /^Bearer +(\S+)$/i.exec(authorization) ?? []
    const linked = given && this.#links?.credentialOf(given)
    if (linked) return [linked]
    if (given?.startsWith(TOKEN_PREFIX)) {
      const label = labelOf(contentsOf(this.#store.runtime).keys, given)
      if (!label) return ['unknown']
      this.#limit.spend(label.id)
      const found = await this.#store.gate.whileOpen(() => verifyToken(this.#store, label))
      return [found, { tenant: label.tenant, token: label.id }]
    }
    const bearer = (given && (await this.#verifyJwt?.(given))) || 'malformed'
    if (typeof bearer === 'string') return [bearer]
    // Rate-limit by identity, so that a new JWT does not reset the limit.
    this.#limit.spend(JSON.stringify([bearer.actor, bearer.scope]))
    return [{ bearer }]
  }

  #record(suspect: Suspect, reason: Rejection, count: number): Promise<void> {
    const record = (): Promise<void> => recordRejection(this.#store, suspect, { reason, count })
    return this.#store.gate
      .whileOpen(record)
      .catch((error: unknown) =>
        this.#monitor.log({ level: 'error', event: 'unrecorded', ...traceOf(error) }),
      )
  }
}
