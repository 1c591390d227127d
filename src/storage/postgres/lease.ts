import { Glances } from './glances.ts'
import { OwnPool } from './own-pool.ts'
import type { PostgresPool } from './pool.ts'

/** A reference to a shared pool. `end` releases it. */
export interface Lease {
  pool: PostgresPool
  /** The pool's maximum number of connections. */
  size: number
  glances: Glances
  end(): Promise<void>
}

export type Lender = () => Promise<Lease>

const DEFAULT_SIZE = 20

/**
 * Shares one pool among all the schemas at a location. For a URL, a pool is created, and closed when its last lease
 * ends. An application's own pool is used as it is, and never closed.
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
