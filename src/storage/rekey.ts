import { AsknownError } from '../model/errors.ts'
import type { Keys } from '../model/keys/keys.ts'
import type { MemorySchema } from './memory/schema.ts'
import { changeSettings, withWrapped } from './memory/settings.ts'
import { type SecretSource, secretForNewStore, unwrap } from './memory/unlock.ts'
import { placesOf, type StoreLocation } from './open.ts'
import type { Database } from './sql/database.ts'
import { newSecret } from './sqlite/key-file.ts'

/** Puts keys in the place of those that they were made from, unless another process has changed those. */
export function replaceKeys(address: StoreLocation, old: Keys, keys: Keys): Promise<void> {
  return withSettings(address, async (database, source) => {
    await changeSettings(database, (settings) => {
      if (unwrap(settings, source).signer.key !== old.signer.key)
        throw new AsknownError('CONFLICT', 'The signing key was changed meanwhile.')
      return withWrapped(settings, keys.wrap(secretForNewStore(source)))
    })
  })
}

/** Encrypts the store's keys with another secret. A key file goes first: the store opens with its former secrets too. */
export function replaceSecret(
  address: StoreLocation,
  given: string | undefined,
): Promise<{ isInFile: boolean }> {
  return withSettings(address, async (database, source) => {
    const isInFile = source.isInFile?.() ?? false
    // A key file is read without the white space around its secret.
    const secret = isInFile ? given?.trim() || newSecret() : (given ?? missingNewSecret())
    if (secret === source.find())
      throw new AsknownError('INVALID_INPUT', 'The new secret is the current one. Give another.')
    if (isInFile) await source.replace?.(secret)
    await changeSettings(database, (settings) =>
      withWrapped(settings, unwrap(settings, source).wrap(secret)),
    )
    // The old secret must not find the keys in a free page.
    await database.scrub()
    return { isInFile }
  })
}

/** Opens only the database that has the store's settings, which takes no secret. */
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
