import { AsknownError } from '../model/errors.ts'
import type { Keys } from '../model/keys/keys.ts'
import type { MemorySchema } from './memory/schema.ts'
import { changeSettings, withWrapped } from './memory/settings.ts'
import { type SecretSource, secretForNewStore, unwrap } from './memory/unlock.ts'
import { placesOf, type StoreLocation } from './open.ts'
import type { Database } from './sql/database.ts'
import { newSecret } from './sqlite/key-file.ts'

/** Replaces the `old` keys with `keys`. Fails if another process has changed the signing key meanwhile. */
export function replaceKeys(address: StoreLocation, old: Keys, keys: Keys): Promise<void> {
  return withSettings(address, async (database, source) => {
    await changeSettings(database, (settings) => {
      if (unwrap(settings, source).signer.key !== old.signer.key)
        throw new AsknownError('CONFLICT', 'The signing key was changed meanwhile.')
      return withWrapped(settings, keys.wrap(secretForNewStore(source)))
    })
  })
}

/**
 * Re-encrypts the store's keys with a new secret. The key file is replaced first, which is crash-safe because the
 * store also opens with the file's former secrets.
 */
export function replaceSecret(
  address: StoreLocation,
  given: string | undefined,
): Promise<{ isInFile: boolean }> {
  return withSettings(address, async (database, source) => {
    const isInFile = source.isInFile?.() ?? false
    // Key files are trimmed when read, so trim the new secret too.
    const secret = isInFile ? given?.trim() || newSecret() : (given ?? missingNewSecret())
    if (secret === source.find())
      throw new AsknownError('INVALID_INPUT', 'The new secret is the current one. Give another.')
    if (isInFile) await source.replace?.(secret)
    await changeSettings(database, (settings) =>
      withWrapped(settings, unwrap(settings, source).wrap(secret)),
    )
    // A free page may still contain the keys encrypted with the old secret.
    await database.scrub()
    return { isInFile }
  })
}

/** Opens only the database that contains the store's settings. Needs no secret. */
export async function withSettings<T>(
  address: StoreLocation,
  work: (database: Database<MemorySchema>, source: SecretSource) => Promise<T>,
): Promise<T> {
  const { home } = placesOf(address)
  const database = await home.openMemory({ migrate: true })
  return work(database, home.secretSource(address.secret)).finally(() => database.close())
}

function missingNewSecret(): never {
  throw new AsknownError(
    'INVALID_INPUT',
    'This store has no key file, so give the new secret as the "newSecret" option or in ' +
      'ASKNOWN_NEW_SECRET. Make one with: openssl rand -base64 32',
  )
}
