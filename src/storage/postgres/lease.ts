import { Glances } from './glances.ts'
import { OwnPool } from './own-pool.ts'
import type { PostgresPool } from './pool.ts'

/** A pool, and the way to let go of it. */
export interface Lease {
  pool: PostgresPool
  /** How many connections it may have. */
  size: number
  glances: Glances
  end(): Promise<void>
}

export type Lender = () => Promise<Lease>

const DEFAULT_SIZE = 20

/**
 * Lends one pool to all the schemas at a location. For a URL it is a pool of our own, which ends with
 * its last lease. The application's pool is used as it is, and never ended.
 */
export function lender(location: string | PostgresPool, size = DEFAULT_SIZE): Lender {
  const open = async (): Promise<Lease> => {
    if (typeof location !== 'string') {
      const { max = size } = location.options ?? {}
      return { pool: location, size: max, glances: new Glances(location), end: async () => {} }
    }
    const pool = await OwnPool.open(location, size)
    return { pool, size, glances: new Glances(pool), end: () => pool.end() }
  }
  let shared: Promise<Lease> | undefined
  let holders = 0
  return async () => {
    shared ??= open()
    holders++
    const lease = await shared
    const end = async (): Promise<void> => {
      if (--holders > 0) return
      shared = undefined
      await lease.end()
    }
    return { ...lease, end }
  }
}
