import { hash } from 'node:crypto'
import type { Bearer } from '../../model/credential.ts'
import { canonical, isObject } from '../../model/json.ts'
import { parses } from '../../model/text/json-text.ts'
import type { ServerOptions } from '../client/connection.ts'
import type { OutboxFolder } from './folder.ts'

/** Identifies who made a write, as far as that is possible offline. */
export interface Signature {
  /** The hash of its token. */
  sender: string
  /** If the token is a JWT, a hash of each of its claims. */
  claims?: string[] | undefined
}

/** The sender when the token function failed. It stands for the last identity that a token function had in this folder. */
const LAST_CALLER = '0'

/** Long enough to tell claims apart, and short because a write's file has one hash for each claim. */
const CLAIM_HASH_LENGTH = 16

/**
 * Keeps one caller's writes from being sent under another's name. Offline only the token is known, so
 * each write carries the token's hash, and the folder records the identity that the server reported
 * for each token. JWTs change too often for that, and are compared by their identifying claims.
 */
export class Sender {
  readonly #folder: OutboxFolder
  readonly #changes: boolean

  constructor(folder: OutboxFolder, token: ServerOptions['token']) {
    this.#folder = folder
    this.#changes = typeof token === 'function'
  }

  signatureOf(token: string | undefined): Signature {
    if (token === undefined) return { sender: LAST_CALLER }
    return { sender: markOf(token), claims: claimsOf(token)?.map(hashOf) }
  }

  /** Whether the token function returned an unfamiliar opaque token, whose identity only the server knows. */
  isNew(token: string): boolean {
    return this.#changes && !claimsOf(token) && !this.#folder.identityOf(markOf(token))
  }

  /** Records a token's identity. */
  note(token: string, bearer: Bearer): void {
    const folder = this.#folder
    const marks = this.#changes && claimsOf(token) ? [] : [markOf(token)]
    const isEmpty = (): boolean =>
      folder.places('waiting').length + folder.places('refused').length === 0
    for (const mark of this.#changes ? [...marks, LAST_CALLER] : marks) {
      const known = folder.identityOf(mark)
      if (known !== identityOf(bearer) && (known === undefined || isEmpty()))
        folder.noteIdentity(mark, identityOf(bearer))
    }
  }

  /** Returns a test of whether a write belongs to the token's caller. `bearer` is undefined if the token's user was erased. */
  recogniser(token: string, bearer: Bearer | undefined): (write: Signature) => boolean {
    const mark = markOf(token)
    const own = bearer ? identityOf(bearer) : this.#folder.identityOf(mark)
    const naming = bearer ? claimsNaming(bearer, token) : []
    return ({ sender, claims }) => {
      if (!own) return sender === mark || (this.#changes && sender === LAST_CALLER)
      const known = this.#folder.identityOf(sender)
      if (known) return known === own
      return naming.length > 0 && naming.every((claim) => claims?.includes(claim))
    }
  }
}

const markOf = (token: string): string => hash('sha256', `outbox ${token}`)

const identityOf = ({ actor, role, scope }: Bearer): string =>
  hash('sha256', canonical([actor, role, scope]))

type Claim = [path: string, value: string]

const hashOf = (claim: Claim): string =>
  hash('sha256', canonical(claim)).slice(0, CLAIM_HASH_LENGTH)

/** Undefined if the token is not a JWT. The claims are not verified here: the server does that. */
function claimsOf(token: string): Claim[] | undefined {
  const payload = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()
  return parses(payload) ? leavesOf('', JSON.parse(payload)) : undefined
}

function leavesOf(path: string, value: unknown): Claim[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(path, item))
  if (!isObject(value)) return [[path, String(value)]]
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(`${path}/${name}`, inner))
}

/** Hashes of the claims that identify the bearer. Only the server knows which claims it reads, so they are matched by value. */
function claimsNaming({ actor, role, scope }: Bearer, token: string): string[] {
  const names = [actor, role, ...Object.values(scope)]
  return (claimsOf(token) ?? [])
    .filter(([path, value]) => path === '/iss' || names.includes(value))
    .map(hashOf)
}
