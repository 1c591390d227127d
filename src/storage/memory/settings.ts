import { hash } from 'node:crypto'
import type { Kysely } from 'kysely'
import { type Database, WHOLE_STORE } from '../sql/database.ts'
import type { MemorySchema } from './schema.ts'

/** What a store notes about itself, and not about one tenant. */
export interface Settings {
  /** Its keys, encrypted with its secret. */
  wrapped_key?: string
  /** Space-separated digests of the earlier values of `wrapped_key`. They identify the store's older backups. */
  former_keys?: string
  /** Where the audit log was first kept, if that is a separate location. */
  log_apart?: string
  /** Set while a copy or restore into this store is unfinished. */
  incomplete?: string
}

export function digestOfWrapped(wrapped: string): string {
  return hash('sha256', wrapped, 'base64url')
}

/** The settings change that replaces the wrapped keys, and records the digest of the old ones. */
export function withWrapped(
  { wrapped_key: old = '', former_keys }: Settings,
  wrapped_key: string,
): Settings {
  const former = new Set(former_keys?.split(' ')).add(digestOfWrapped(old))
  return { wrapped_key, former_keys: [...former].join(' ') }
}

export function readSettings(database: Database<MemorySchema>): Promise<Settings> {
  return database.read(WHOLE_STORE, ({ sql }) => load(sql))
}

/** Sets what `change` returns, under the lock, and removes what it sets to undefined. */
export function changeSettings(
  database: Database<MemorySchema>,
  change: (settings: Settings) => Settings,
): Promise<Settings> {
  return database.write(WHOLE_STORE, async ({ sql }) => {
    for (const [name, value] of Object.entries(change(await load(sql)))) {
      const key = { tenant: WHOLE_STORE, name }
      await sql
        .deleteFrom('settings')
        .where((eb) => eb.and(key))
        .execute()
      if (value !== undefined)
        await sql
          .insertInto('settings')
          .values({ ...key, value })
          .execute()
    }
    return load(sql)
  })
}

async function load(sql: Kysely<MemorySchema>): Promise<Settings> {
  const rows = await sql
    .selectFrom('settings')
    .selectAll()
    .where('tenant', '=', WHOLE_STORE)
    .execute()
  return Object.fromEntries(rows.map(({ name, value }) => [name, value]))
}
