import type { Kysely } from 'kysely'
import { AsknownError } from '../../model/errors.ts'
import { Keys } from '../../model/keys.ts'
import type { Database } from '../database.ts'
import type { MemorySchema } from './schema.ts'

export interface SecretSource {
  find(): string | undefined
  /** Called for a new store that was given none, under its write lock. */
  create(): string
  /** What to do when the secret is missing or wrong. */
  remedy: string
}

const FINGERPRINT = 'secret_fingerprint'

/**
 * The store's keys. With another secret it would no longer recognise erased text, duplicates or
 * retries, so it refuses to open.
 */
export async function unlock(
  database: Database<MemorySchema>,
  source: SecretSource,
): Promise<Keys> {
  const expected =
    (await database.read(fingerprint)) ??
    (await database.write(async (sql) => (await fingerprint(sql)) ?? adopt(sql, source)))
  const secret = source.find()
  const keys = secret === undefined ? undefined : new Keys(secret)
  if (keys?.fingerprint === expected) return keys
  const cause = keys
    ? 'The secret differs from the one this store was made with.'
    : "The store's secret is missing."
  throw new AsknownError('INVALID_INPUT', `${cause} ${source.remedy}`)
}

async function fingerprint(sql: Kysely<MemorySchema>): Promise<string | undefined> {
  const row = await sql
    .selectFrom('settings')
    .select('value')
    .where('name', '=', FINGERPRINT)
    .executeTakeFirst()
  return row?.value
}

async function adopt(sql: Kysely<MemorySchema>, source: SecretSource): Promise<string> {
  const value = new Keys(source.find() ?? source.create()).fingerprint
  await sql.insertInto('settings').values({ name: FINGERPRINT, value }).execute()
  return value
}
