import { hash } from 'node:crypto'
import type { Bearer } from '../../model/credential.ts'
import { canonical, isObject } from '../../model/json.ts'
import { parses } from '../../model/text/json-text.ts'
import type { ServerOptions } from '../client/connection.ts'
import type { OutboxFolder } from './folder.ts'

/** Who made a write, as far as that can be told with no server. */
export interface Signature {
  /** The hash of its token. */
  sender: string
  /** If the token is a JWT, a hash of each of its claims. */
  claims?: string[] | undefined
}

/** The sender when a function gave no token: the caller whom the folder last served through one. */
const LAST_CALLER = '0'

/** Enough to tell a claim from another, since a write's file has one for each. */
const CLAIM_HASH_LENGTH = 16

/**
 * Keeps one caller's writes from going out under another's name. Offline, only the token is known, so
 * each write bears its hash, and the folder notes whom the server said that each token stands for.
 * JWTs change too often for that, and are compared by the claims that name their bearer.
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

  /** Whether a function has given a token that only the server can tell from another caller's. */
  isNew(token: string): boolean {
    return this.#changes && !claimsOf(token) && !this.#folder.identityOf(markOf(token))
  }

  /** Notes whom a token stands for. */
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

  /** The test of whether a write is by a token's caller. A token whose person was erased has no bearer. */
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

/** Undefined for a token that is no JWT. They are not verified: the server does that. */
function claimsOf(token: string): Claim[] | undefined {
  const payload = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()
  return parses(payload) ? leavesOf('', JSON.parse(payload)) : undefined
}

function leavesOf(path: string, value: unknown): Claim[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(path, item))
  if (!isObject(value)) return [[path, String(value)]]
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(`${path}/${name}`, inner))
}

/** The server's settings say which claims it reads, so they are known by their values. */
function claimsNaming({ actor, role, scope }: Bearer, token: string): string[] {
  const names = [actor, role, ...Object.values(scope)]
  return (claimsOf(token) ?? [])
    .filter(([path, value]) => path === '/iss' || names.includes(value))
    .map(hashOf)
}
