import { setTimeout as sleep } from 'node:timers/promises'
import type { Pool } from 'pg'
import { AsknownError, codeOf, messageOf } from '../../model/errors.ts'
import { LOCK_TIMEOUT_MS } from '../sql/database.ts'
import type { PostgresClient, PostgresPool } from './pool.ts'
import { attemptsFor, type TlsOption } from './tls.ts'

/** The statement timeout, in milliseconds. After that the server is assumed to be down. */
const LONGEST_STATEMENT = 120_000

/** The connection limit of the role, the database or the server is reached. */
const TOO_MANY_CONNECTIONS = '53300'

/** For example, no line of `pg_hba.conf` accepts this connection with TLS (or without it). */
const NOT_LET_IN = '28000'
const NO_TLS = 'The server does not support SSL connections'

/** In milliseconds: how long the pool stays shrunk after that limit is hit, and the retry delay if it is empty. */
const LIMIT_KEPT = 5000
const PAUSE = 100

/** The pool for a URL. If the server refuses more connections, the pool shrinks and calls wait for a free one. */
export class OwnPool implements PostgresPool {
  readonly #size: number
  /** One for each way of connecting that the URL allows, the preferred first. */
  readonly #pools: Pool[]
  #inUse = 0
  #limitedUntil = 0

  private constructor(pools: Pool[], size: number) {
    this.#pools = pools
    this.#size = size
  }

  static async open(location: string, size: number): Promise<OwnPool> {
    // The driver would parse part of such a password as the host or database, and show it in errors.
    if (/^[^/]*\/\/(?:[^/?#@]*[/?#].*|[^/?#]*[/#][^?]*)@/s.test(location)) {
      const cause = 'The PostgreSQL URL has an "@" after a "/", "?" or "#".'
      throw new AsknownError(
        'INVALID_INPUT',
        `${cause} Percent-encode those in its user and password.`,
      )
    }
    // Imported lazily, so that only a store opened by URL loads `pg`.
    const { default: pg } = await import('pg')
    const poolFor = (attempt: TlsOption): Pool =>
      new pg.Pool({
        ...attempt,
        max: size,
        fallback_application_name: 'asknown',
        connectionTimeoutMillis: LOCK_TIMEOUT_MS,
        query_timeout: LONGEST_STATEMENT,
        keepAlive: true,
        allowExitOnIdle: true,
        // An idle connection that breaks is dropped by the pool, and the next call gets a new one.
      }).on('error', () => {})
    const hostOf = (connectionString: string): string => {
      try {
        return new pg.Client({ connectionString }).host
      } catch (error) {
        // The original error is not kept as `cause`, since it may contain the password.
        throw new AsknownError(
          'INVALID_INPUT',
          `The PostgreSQL URL cannot be read (${messageOf(error)}).`,
        )
      }
    }
    return new OwnPool(attemptsFor(location, hostOf).map(poolFor), size)
  }

  async connect(): Promise<PostgresClient> {
    const deadline = performance.now() + LOCK_TIMEOUT_MS
    for (;;) {
      const way = this.#inUse
      const pool = this.#pools[way] as Pool
      if (performance.now() > this.#limitedUntil) pool.options.max = this.#size
      try {
        return await pool.connect()
      } catch (error) {
        const isOtherWay = codeOf(error) === NOT_LET_IN || messageOf(error) === NO_TLS
        if (isOtherWay && way + 1 < this.#pools.length) this.#inUse = way + 1
        else if (codeOf(error) === TOO_MANY_CONNECTIONS && performance.now() < deadline)
          await this.#makeDo(pool)
        else {
          // The server may come back with other settings.
          this.#inUse = 0
          throw error
        }
      }
    }
  }

  async end(): Promise<void> {
    await Promise.all(this.#pools.map((pool) => pool.end()))
  }

  async #makeDo(pool: Pool): Promise<void> {
    pool.options.max = Math.max(1, pool.totalCount)
    this.#limitedUntil = performance.now() + LIMIT_KEPT
    if (pool.totalCount === 0) await sleep(PAUSE * (1 + Math.random()))
  }
}
