import type { Erasures } from '../../core/govern/erasure/erasures.ts'
import { chunks } from '../../model/collections.ts'
import { isRefusal } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Instant } from '../../model/time.ts'
import { type Envelope, type ServerConnection, ServerError } from '../client/connection.ts'
import type { ServerClock } from './server-clock.ts'
import type { TextIdentity } from './write.ts'

/** What a server says has been erased, as one handle sees it. */
export interface News {
  scopeErasedAt: Instant
  ids: string[]
}

export const NO_NEWS: News = { scopeErasedAt: -Infinity, ids: [] }

/** These statuses are not about the request's content: a bad credential, a timeout and the rate limit. */
const NO_VERDICT = [401, 408, 429]

/** This many texts of the maximum length fit in one request. */
const TEXTS_AT_ONCE = 50

/** Whether the server or a proxy rejected this particular request, so that a retry would not help. */
export function isVerdict(error: unknown): error is ServerError {
  const status = error instanceof ServerError ? error.status : 0
  return status >= 400 && status < 500 && !NO_VERDICT.includes(status)
}

/** Fetches erasures, and syncs `clock` with the server's time. Undefined if the handle is not allowed to ask. */
export async function fetchNews(
  connection: ServerConnection,
  clock: ServerClock,
  envelope: Envelope,
  named: readonly string[] = [],
): Promise<News | undefined> {
  let news = NO_NEWS
  try {
    for (const ids of named.length > 0 ? chunks(named, LIMITS.batch) : [[]]) {
      const asked = Date.now()
      const found = await ask(connection, envelope, { ids })
      clock.hear(Date.parse(found.at), asked)
      news = {
        scopeErasedAt: found.scopeErasedAt ? Date.parse(found.scopeErasedAt) : -Infinity,
        ids: [...news.ids, ...found.ids],
      }
    }
    return news
  } catch (error) {
    if (isVerdict(error) && isRefusal(error)) return undefined
    throw error
  }
}

/** Returns the texts that have been erased. */
export async function erasedAmong(
  connection: ServerConnection,
  envelope: Envelope,
  texts: readonly TextIdentity[],
  atOnce = TEXTS_AT_ONCE,
): Promise<TextIdentity[]> {
  const erased: TextIdentity[] = []
  for (const some of chunks(texts, atOnce)) {
    try {
      const found = await ask(connection, envelope, { texts: some })
      erased.push(...some.filter((_, at) => found.texts?.includes(at)))
    } catch (error) {
      if (!isVerdict(error)) throw error
      // A proxy that rejected a write for its content or size rejects this request too, so split the batch.
      if (some.length > 1 && ['UNAVAILABLE', 'TOO_LARGE'].includes(error.code))
        erased.push(...(await erasedAmong(connection, envelope, some, Math.ceil(some.length / 2))))
    }
  }
  return erased
}

async function ask(
  connection: ServerConnection,
  { scope, role }: Envelope,
  request: object,
): Promise<Erasures> {
  return (await connection.post('erasures', JSON.stringify(request), { scope, role })) as Erasures
}
