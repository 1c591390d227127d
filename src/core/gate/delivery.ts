import type { EventDetail } from '../../model/audit/event.ts'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { scopeKey } from '../../model/scope.ts'
import { DAY, type Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from './call.ts'

/** What is known of a request that came over a network, and so may come twice or late. */
export interface Delivery {
  /** The sender gives every attempt at one request the same key. */
  key?: string | undefined
  /** When it was made, if it has waited in an outbox since. */
  madeAt?: Instant | undefined
  /** When its sender last heard of erasures. Unlike `madeAt`, this dates nothing. */
  unerasedSince?: Instant | undefined
}

/** Upkeep drops the replies that are older than this. */
export const REPLIES_KEPT = 7 * DAY

interface Reply<T> {
  /** The keyed hash of the request. */
  request: string
  event: string
  /** The memories that it saved, or found to be there already. */
  stored: string[]
  result: T
}

interface Attempt<T> {
  key: string
  request: object
  work(): Promise<T>
  recorded(): EventDetail[]
}

/**
 * Does a commit's work once for each key, and gives a later attempt the first result. That is kept
 * under the sender's key, which is not, so nothing in it can be read by the store alone.
 */
export async function once<T>(
  call: Call,
  tables: Tables,
  { key, request, work, recorded }: Attempt<T>,
): Promise<T> {
  const { tenant, scope, actor, role } = call.caller
  const keys = call.keys.for('replies', tenant, scopeKey(scope), actor, role, key)
  const [name, digest] = [keys.input(tenant, {}), keys.input(tenant, request)]
  const sealed = await tables.replies.find(name)
  if (sealed === undefined) {
    const result = await work()
    const stored = unique(
      recorded().flatMap(({ commitments, how, memories = [] }) =>
        commitments && how !== 'duplicate' ? memories : [],
      ),
    )
    const reply: Reply<T> = { request: digest, event: call.id, stored, result }
    await tables.replies.insert(name, keys.encrypt(JSON.stringify(reply)), call.present.clock)
    return result
  }

  const first: Reply<T> | null = JSON.parse(keys.decrypt(sealed) ?? 'null')
  if (first?.request !== digest) {
    const cause = 'Idempotency-Key: it was used before with another request.'
    throw new AsknownError('CONFLICT', `${cause} Use a new key for a new request.`)
  }
  const erased = await tables.tombstones.byIds(first.stored)
  if (erased.length > 0 && erased.length === first.stored.length) {
    const cause = 'Idempotency-Key: what its request wrote has been erased.'
    throw new AsknownError('ERASED', `${cause} Do not retry this write.`)
  }
  call.record({ repeats: first.event })
  return first.result
}
