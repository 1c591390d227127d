import { AsknownError } from '../../model/errors.ts'
import { Keys } from '../../model/keys/keys.ts'
import type { Database } from '../sql/database.ts'
import type { MemorySchema } from './schema.ts'
import { changeSettings, type Settings } from './settings.ts'

/**
 * The store's keys, which a new store makes now. Without them it would no longer recognise erased
 * text, duplicates or retries, so it does not open with another secret.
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
  return unwrap(current, source)
}

export function unwrap(
  { wrapped_key = '', next_wrapped_key = '' }: Settings,
  source: SecretSource,
): Keys {
  const secret = source.find() ?? missingSecret(source)
  const keys = Keys.unwrap(wrapped_key, secret) ?? Keys.unwrap(next_wrapped_key, secret)
  if (keys) return keys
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
  /** Makes a secret for a new store that was given none, where it can be kept. */
  create?(): string
  /** Whether the secret is the one in the store's own key file. */
  isInFile?(): boolean
  /** Puts another secret in that file. */
  replace?(secret: string): Promise<void>
  /** What to do when the secret is missing or wrong. */
  remedy: string
}
