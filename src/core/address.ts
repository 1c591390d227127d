import { resolve } from 'node:path'
import untildify from 'untildify'
import * as z from 'zod'
import { filled, identifier } from '../model/validation.ts'
import type { PostgresPool } from '../storage/postgres/pool.ts'

function isLocation(value: unknown): boolean {
  if (typeof value === 'string') return /\S/.test(value) && !value.includes('\0')
  // A lone `pg` client can connect too, but only a pool counts its connections.
  return typeof value === 'object' && value !== null && 'connect' in value && 'totalCount' in value
}

const AT_LEAST_TWO = 'must be a whole number, 2 or more'

const location = z.custom<string | PostgresPool>(
  isLocation,
  'must be a folder, a postgres:// URL or a pg Pool',
)

/** A file path, resolved to an absolute one. */
export const path = filled(z.string()).transform((given) => resolve(untildify(given)))

export const address = z.strictObject({
  /** A folder, which is created if missing; a `postgres://` URL; or a `pg` pool, which the store never closes. */
  location,
  /** A separate location for the audit log. Default: beside the store. */
  audit: location.optional(),
  /** The store's PostgreSQL schema. Two more schemas get the suffixes `_audit` and `_learn`. Default: `asknown`. */
  schema: z
    .string()
    .regex(/^[a-z_][a-z0-9_]{0,55}$/, 'must be up to 56 lower-case letters, digits and underscores')
    .refine(
      (name) => !/^pg_|_audit$|_learn$/.test(name),
      'must not start with pg_ or end in _audit or _learn',
    )
    .optional(),
  /** For a PostgreSQL URL, the size of the connection pool. A backup uses two connections at once. Default: 20. */
  connections: z.int({ error: AT_LEAST_TWO }).min(2, AT_LEAST_TWO).optional(),
  /**
   * Required on PostgreSQL, unless `ASKNOWN_SECRET` is set. For a folder, it replaces the key file. Use at least 32
   * random bytes, and the same secret every time.
   */
  secret: filled(z.string()).optional(),
})

/** For work on a whole store, which has no handle. */
export const operatorAddress = address.extend({
  /** The actor that the audit log records for the work. */
  actor: identifier.default('operator'),
})

/** Where a store is. */
export type Address = z.input<typeof address>
