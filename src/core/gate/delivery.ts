import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { scopeKey } from '../../model/scope.ts'
import type { Moment } from '../../model/time.ts'
import { DAY, type Instant } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { Call } from './call.ts'

/** Metadata of a request that came over a network, and so may arrive twice or late. */
export interface Delivery {
  /** The idempotency key, which is the same for every attempt at one request. */
  key?: string | undefined
  /** When the request was made, if it has since waited in an outbox. */
  madeAt?: Instant | undefined
  /** When the sender last checked for erasures. Unlike `madeAt`, this does not date any memory. */
  unerasedSince?: Instant | undefined
}

/** Upkeep drops the replies that are older than this. */
export const REPLIES_KEPT = 7 * DAY

interface Reply<T> {
  /** The keyed hash of the request. */
  request: string | undefined
  event: string
  /** The ids of the memories that the request stored, or found to be stored already. */
  stored: string[]
  result: T
}

export interface Traces {
  /** The times at which the caller's scope, or a wider one, was erased. */
  erasures: Instant[]
  /** The encrypted reply to an earlier attempt. */
  reply: string | undefined
}

/**
 * Makes a retried request idempotent, and refuses a late one whose scope has been erased. What follows the commit, such
 * as a scrub, runs again, so a retry also finishes what a crash cut short.
 */
export class Arrival {
  readonly #call: Call
  /** Encrypts the reply. Derived from the idempotency key, which is not stored, so the store alone cannot decrypt it. */
  readonly #keys: Keys | undefined
  /** The lookup key of the stored reply. */
  readonly name: string | undefined

  constructor(call: Call) {
    const { tenant, scope, actor, role } = call.caller
    const { key } = call.delivery
    this.#call = call
    if (key === undefined) return
    this.#keys = call.keys.for('replies', tenant, scopeKey(scope), actor, role, key)
    this.name = this.#keys.input(tenant, {})
  }

  async needs({ replies, erasedScopes }: Queries): Promise<Traces> {
    const { keys, caller, delivery } = this.#call
    const isLate = (delivery.madeAt ?? delivery.unerasedSince) !== undefined
    const [erasures, reply] = await together([
      isLate ? erasedScopes.timesOver(keys.hashScope(caller.tenant, caller.scope)) : [],
      this.name === undefined ? undefined : replies.find(this.name),
    ])
    return { erasures, reply }
  }

  /** Throws if the request predates an erasure of its scope. For a retry, returns the first attempt's result. */
  async earlierReply<T>(
    tables: Tables,
    { erasures, reply }: Traces,
  ): Promise<{ result: T } | undefined> {
    const call = this.#call
    const { madeAt = Infinity, unerasedSince = Infinity } = call.delivery
    // Had this write arrived on time, the erasure of its scope would have deleted it.
    if (
      Math.min(madeAt, unerasedSince) <= (lastErasure(erasures, tables, call.present) ?? -Infinity)
    ) {
      const cause = 'The scope was erased after this request was made.'
      throw new AsknownError('ERASED', `${cause} Do not retry it.`)
    }
    if (reply === undefined) return undefined

    const first: Reply<T> | null = JSON.parse(this.#keys?.decrypt(reply) ?? 'null')
    if (!first || first.request !== this.#digest()) {
      const cause = 'Idempotency-Key: it was used before with another request.'
      throw new AsknownError('CONFLICT', `${cause} Use a new key for a new request.`)
    }
    const erased = await tables.tombstones.byIds(first.stored)
    if (erased.length > 0 && erased.length === first.stored.length) {
      const cause = 'Idempotency-Key: what its request wrote has been erased.'
      throw new AsknownError('ERASED', `${cause} Do not retry this write.`)
    }
    call.record({ repeats: first.event })
    return first
  }

  /** Stores the result for retries, in the same commit as the work. */
  keep<T>({ replies }: Queries, result: T): void {
    if (!this.#keys || this.name === undefined) return
    const { id: event, notes, present } = this.#call
    const stored = unique(
      notes.details.flatMap(({ commitments, how, memories = [] }) =>
        commitments && how !== 'duplicate' ? memories : [],
      ),
    )
    const reply: Reply<T> = { request: this.#digest(), event, stored, result }
    replies.insert(this.name, this.#keys.encrypt(JSON.stringify(reply)), present.clock)
  }

  #digest(): string | undefined {
    const { caller, operation, request } = this.#call
    return this.#keys?.input(caller.tenant, [operation.name, request])
  }
}

/**
 * The latest erasure time. A time in the future came from a clock that was ahead, and counts as the time at which the
 * clock was corrected.
 */
export function lastErasure(
  times: readonly Instant[],
  { state }: Tables,
  { clock }: Moment,
): Instant | undefined {
  const foundAt = state.timekeeping.setbacks.at(-1)?.foundAt
  const latestOf = (at: Instant): Instant => (at > clock ? (foundAt ?? at) : at)
  return times.length > 0 ? Math.max(...times.map(latestOf)) : undefined
}
