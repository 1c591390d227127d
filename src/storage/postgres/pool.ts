import { AsknownError } from '../../model/errors.ts'
import { LOCK_TIMEOUT_MS } from '../database.ts'

/** What is used of a client from a `pg` pool. */
export interface PostgresClient {
  query(config: { text: string; values?: unknown[] }): Promise<unknown>
  escapeLiteral(text: string): string
  on(event: 'error', listener: () => void): unknown
  off(event: 'error', listener: () => void): unknown
  release(destroy?: boolean): void
}

/** What is used of a `pg` pool. Naming no more keeps that package's types out of ours. */
export interface PostgresPool {
  connect(): Promise<PostgresClient>
}

/** A pool, and the way to let go of it. */
export interface Lease {
  pool: PostgresPool
  end(): Promise<void>
}

/** A server that has not answered a statement in this time, in milliseconds, is taken to be gone. */
const LONGEST_STATEMENT = 120_000

/** A pool of our own for a URL. The application's pool is used as it is, and never ended. */
export async function lease(location: string | PostgresPool): Promise<Lease> {
  if (typeof location !== 'string') return { pool: location, end: async () => {} }
  // The driver would take the rest of such a password for a host or a database, and name it.
  if (/^[^/]*\/\/(?:[^/?#@]*[/?#].*|[^/?#]*[/#][^?]*)@/s.test(location)) {
    const cause = 'The PostgreSQL URL has an "@" after a "/", "?" or "#".'
    throw new AsknownError(
      'INVALID_INPUT',
      `${cause} Percent-encode those in its user and password.`,
    )
  }
  const { default: pg } = await import('pg')
  const pool = new pg.Pool({
    connectionString: location,
    fallback_application_name: 'asknown',
    connectionTimeoutMillis: LOCK_TIMEOUT_MS,
    query_timeout: LONGEST_STATEMENT,
    keepAlive: true,
    allowExitOnIdle: true,
  })
  // An idle connection that breaks is dropped by the pool, and the next call gets a new one.
  pool.on('error', () => {})
  return { pool, end: () => pool.end() }
}
