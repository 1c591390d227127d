import { AsknownError } from '../../model/errors.ts'
import { Keys } from '../../model/keys/keys.ts'
import { AuditLog } from '../audit/audit-log.ts'
import type { CopyTarget } from '../copy-target.ts'
import { MemoryStore } from '../memory/memory-store.ts'
import type { MemorySchema } from '../memory/schema.ts'
import { changeSettings, digestOfWrapped, readSettings } from '../memory/settings.ts'
import type { SecretSource } from '../memory/unlock.ts'
import { expectSecret, secretForNewStore, unlock, unwrap } from '../memory/unlock.ts'
import { expectUsable, placesOf, type StoreLocation } from '../open.ts'
import { withSettings } from '../rekey.ts'
import type { Database } from '../sql/database.ts'

/** A store's keys, as saved in a backup. */
export interface PackedKeys {
  wrapped: string
  /** Included if the secret comes from the store's key file. A secret supplied by the operator is never included. */
  secret?: string
}

export function packKeys(address: StoreLocation, keys: Keys): PackedKeys {
  const source = placesOf(address).home.secretSource(address.secret)
  const secret = secretForNewStore(source)
  return { wrapped: keys.wrap(secret), ...(source.isInFile?.() && { secret }) }
}

export async function unpackKeys(
  address: StoreLocation,
  { wrapped, secret }: PackedKeys,
): Promise<Keys> {
  const given = secret ?? placesOf(address).home.secretSource(address.secret).find()
  const keys =
    given !== undefined && (Keys.unwrap(wrapped, given) ?? (await ownKeysFor(address, wrapped)))
  if (keys) return keys
  throw new AsknownError(
    'INVALID_INPUT',
    'The backup needs the secret of the store that it was made from, as that was then. Give it as the "secret" ' +
      'option or in ASKNOWN_SECRET.',
  )
}

/** The keys of the store at `address`, if the backup was made from that store before its secret changed. */
async function ownKeysFor(address: StoreLocation, wrapped: string): Promise<Keys | undefined> {
  if (!(await placesOf(address).home.hasStore())) return undefined
  return withSettings(address, async (database, source) => {
    const settings = await readSettings(database)
    return settings.former_keys?.includes(digestOfWrapped(wrapped))
      ? unwrap(settings, source)
      : undefined
  })
}

export interface RestoreTarget extends CopyTarget {
  keys: Keys
}

/** Identifies the store that a backup was made from. */
export interface BackupIdentity {
  keys: Keys
  /** Throws if the log belongs to another store. */
  expectOwn(log: AuditLog): Promise<void>
}

/**
 * Opens a store only to run `restore`. With a backup, the target must be that backup's store, or a location whose
 * store is missing or empty. In the second case it takes the backup's keys, and cannot be opened until `restore` has
 * succeeded.
 */
export async function intoStore<T>(
  address: StoreLocation,
  backup: BackupIdentity | undefined,
  restore: (target: RestoreTarget) => Promise<T>,
): Promise<T> {
  const { home, apart } = placesOf(address)
  const secret = expectSecret(home.secretSource(address.secret))
  const database = await home.openMemory({ migrate: true }).catch((error: unknown) => {
    if (!(error instanceof AsknownError && error.code === 'CORRUPT')) throw error
    const remedy = 'Move it away, leave the audit log where it is, and restore again.'
    throw new AsknownError('CORRUPT', `memory.db in ${home.name} is damaged. ${remedy}`)
  })
  try {
    const settings = await readSettings(database)
    await expectUsable({ ...settings, ...(backup && { incomplete: undefined }) }, home, apart)
    const memory = new MemoryStore(database)
    const tenants = [...(await memory.progress()).values()]
    const own =
      backup && tenants.length === 0 ? undefined : await unlock(database, settings, secret)
    const isOwn = own?.firstSigner.key === backup?.keys.firstSigner.key
    // A store keeps its keys unless the backup's continue them, since its log is signed with its own newest key.
    const isContinued = own && backup?.keys.formerKeys.includes(own.signer.key)
    const newKeys = isOwn && !isContinued ? undefined : backup?.keys
    // An emptied database has generated new keys, but is flagged as behind, so it does not count as another store.
    if (backup && !isOwn && tenants.some(({ isBehind, lastEvent }) => !isBehind && lastEvent > 0)) {
      const cause = `${home.name} holds another store than the one that was backed up.`
      throw new AsknownError('CONFLICT', `${cause} Restore into that store, or into a new place.`)
    }
    const logDatabase = await (apart ?? home).openLog({ migrate: true })
    const work = async (log: AuditLog): Promise<T> => {
      await backup?.expectOwn(log)
      const keys = newKeys ? await takeOver(database, newKeys, secret) : (own as Keys)
      return restore({ memory, keys, log })
    }
    const result = await work(new AuditLog(logDatabase)).finally(() => logDatabase.close())
    await changeSettings(database, () => ({ incomplete: undefined }))
    return result
  } finally {
    await database.close()
  }
}

async function takeOver(
  database: Database<MemorySchema>,
  keys: Keys,
  secret: SecretSource,
): Promise<Keys> {
  const wrapped_key = keys.wrap(secretForNewStore(secret))
  await changeSettings(database, () => ({ incomplete: 'restore', wrapped_key }))
  return keys
}
