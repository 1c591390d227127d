import { AsknownError } from '../../model/errors.ts'
import { Keys } from '../../model/keys/keys.ts'
import type { Database } from '../sql/database.ts'
import type { MemorySchema } from './schema.ts'
import { changeSettings, type Settings, withWrapped } from './settings.ts'

/**
 * Returns the store's keys, generating them for a new store. A wrong secret is an error, because without its keys the
 * store could not recognise erased text, duplicates or retries.
 */
export async function unlock(
  database: Database<MemorySchema>,
  settings: Settings,
  source: SecretSource,
): Promise<Keys> {
  const current = settings.wrapped_key
    ? settings
    : await changeSettings(database, (latest) =>
        latest.wrapped_key ? {} : { wrapped_key: Keys.generate().wrap(secretForNewStore(source)) },
      )
  const secret = source.find() ?? missingSecret(source)
  const keys = Keys.unwrap(current.wrapped_key ?? '', secret)
  if (keys) return keys
  // The database predates the key file's current secret. Re-encrypt its keys, so that the old secret stops working.
  const found = unwrap(current, source)
  const rewrap = (latest: Settings): Settings =>
    withWrapped(latest, unwrap(latest, source).wrap(secret))
  await changeSettings(database, rewrap)
  return found
}

export function unwrap({ wrapped_key = '' }: Settings, source: SecretSource): Keys {
  for (const secret of [source.find() ?? missingSecret(source), ...(source.former?.() ?? [])]) {
    const keys = Keys.unwrap(wrapped_key, secret)
    if (keys) return keys
  }
  const cause = 'The secret differs from the one this store was made with, or was last given.'
  throw new AsknownError('INVALID_INPUT', `${cause} ${source.remedy}`)
}

export function secretForNewStore(source: SecretSource): string {
  return source.find() ?? source.create?.() ?? missingSecret(source)
}

/** Fails before anything is created, if there will be no secret. */
export function expectSecret(source: SecretSource): SecretSource {
  return source.create || source.find() !== undefined ? source : missingSecret(source)
}

function missingSecret({ remedy }: SecretSource): never {
  throw new AsknownError('INVALID_INPUT', `The store's secret is missing. ${remedy}`)
}

export interface SecretSource {
  find(): string | undefined
  /** Generates and saves a secret for a new store that was given none. Absent if there is nowhere to save it. */
  create?(): string
  /** Whether the secret is the one in the store's own key file. */
  isInFile?(): boolean
  /** The key file's earlier secrets. */
  former?(): string[]
  /** Writes a new secret to the key file. */
  replace?(secret: string): Promise<void>
  /** What to do when the secret is missing or wrong. */
  remedy: string
}
