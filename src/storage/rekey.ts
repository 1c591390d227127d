import { AsknownError } from '../model/errors.ts'
import type { Keys } from '../model/keys/keys.ts'
import type { MemorySchema } from './memory/schema.ts'
import { changeSettings, digestOfWrapped, type Settings } from './memory/settings.ts'
import { type SecretSource, secretForNewStore, unwrap } from './memory/unlock.ts'
import { type Address, placesOf } from './open.ts'
import type { Database } from './sql/database.ts'
import { newSecret } from './sqlite/key-file.ts'

/** Gives the store one more signing key, and returns its keys as they then are. */
export function addSigningKey(address: Address): Promise<Keys> {
  return withSettings(address, async (database, source) => {
    const withNewSigner = (settings: Settings): Settings =>
      replacing(settings, unwrap(settings, source).withNewSigner().wrap(secretForNewStore(source)))
    return unwrap(await changeSettings(database, withNewSigner), source)
  })
}

/**
 * Encrypts the store's keys with another secret. While a key file is replaced, the
 * store opens with either secret, so a crash at any point loses nothing.
 */
export function replaceSecret(
  address: Address,
  given: string | undefined,
): Promise<{ isInFile: boolean }> {
  return withSettings(address, async (database, source) => {
    const isInFile = source.isInFile?.() ?? false
    const secret = given ?? (isInFile ? newSecret() : missingNewSecret())
    if (secret === source.find())
      throw new AsknownError('INVALID_INPUT', 'The new secret is the current one. Give another.')
    if (isInFile) {
      // After a crash it may be `next_wrapped_key` that the file opens.
      await changeSettings(database, (settings) => {
        const keys = unwrap(settings, source)
        const current = replacing(settings, keys.wrap(secretForNewStore(source)))
        return { ...current, next_wrapped_key: keys.wrap(secret) }
      })
      await source.replace?.(secret)
    }
    await changeSettings(database, (settings) =>
      replacing(settings, unwrap(settings, source).wrap(secret)),
    )
    // The old secret must not find the keys in a free page.
    await database.scrub()
    return { isInFile }
  })
}

function replacing(
  { wrapped_key: old = '', former_keys }: Settings,
  wrapped_key: string,
): Settings {
  const former = new Set(former_keys?.split(' ')).add(digestOfWrapped(old))
  return { wrapped_key, next_wrapped_key: undefined, former_keys: [...former].join(' ') }
}

async function withSettings<T>(
  address: Address,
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
