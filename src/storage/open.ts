import { AsknownError, codeOf } from '../model/errors.ts'
import { isPostgres } from '../model/location.ts'
import { AuditLog } from './audit/audit-log.ts'
import type { AuditSchema } from './audit/schema.ts'
import type { Opening, Place } from './engine/place.ts'
import { LearningStore } from './learning/learning-store.ts'
import type { LearningSchema } from './learning/schema.ts'
import { MemoryStore } from './memory/memory-store.ts'
import type { MemorySchema } from './memory/schema.ts'
import { changeSettings, readSettings, type Settings } from './memory/settings.ts'
import { expectSecret, unlock } from './memory/unlock.ts'
import { lender } from './postgres/lease.ts'
import { postgresPlace } from './postgres/place.ts'
import type { PostgresPool } from './postgres/pool.ts'
import type { Database } from './sql/database.ts'
import { folderPlace } from './sqlite/place.ts'
import type { Contents, Storage } from './storage.ts'

/** Where a store is, and its secret. */
export interface StoreLocation {
  location: string | PostgresPool
  audit?: string | PostgresPool | undefined
  schema?: string | undefined
  connections?: number | undefined
  secret?: string | undefined
}

export function placesOf({ location, audit, schema, connections }: StoreLocation): {
  home: Place
  apart: Place | undefined
} {
  const placeOf = (where: string | PostgresPool): Place =>
    typeof where === 'string' && !isPostgres(where)
      ? folderPlace(where)
      : postgresPlace(lender(where, connections), schema)
  const home = placeOf(location)
  if (audit === undefined) return { home, apart: undefined }
  return { home, apart: audit === location ? home : placeOf(audit) }
}

/** Opens a store on either engine, and creates what is missing. */
export async function openStorage(address: StoreLocation, opening: Opening): Promise<Storage> {
  const { home, apart } = placesOf(address)
  const secret = expectSecret(home.secretSource(address.secret))

  let memory: Database<MemorySchema> | undefined
  let log: Database<AuditSchema> | undefined
  let learning: Database<LearningSchema> | undefined
  const close = async (): Promise<void> => {
    await memory?.close()
    await log?.close()
    await learning?.close()
  }
  const openContents = async (): Promise<Contents> => {
    memory = await home.openMemory(opening)
    const settings = await readSettings(memory)
    await expectUsable(settings, home, apart)
    const keys = await unlock(memory, settings, secret)
    return { memory: new MemoryStore(memory), keys }
  }
  const openLearning = async (): Promise<LearningStore> => {
    learning = await home.openLearning(opening)
    return new LearningStore(learning)
  }
  try {
    const contents = await openContents().catch(keepDamage)
    log = await (apart ?? home).openLog(opening)
    if (apart && memory && !(contents instanceof Error)) await noteLogApart(memory, apart)
    return {
      log: new AuditLog(log),
      contents,
      learning: await openLearning().catch(asUnavailable),
      places: { store: home, log: apart ?? home },
      isLogApart: apart !== undefined,
      close,
    }
  } catch (error) {
    await close()
    throw error
  }
}

/** Migrates the store's databases to this release's format. Needs no secret. */
export async function migrateStorage(address: StoreLocation): Promise<void> {
  const { home, apart } = placesOf(address)
  const memory = await home.openMemory({ migrate: true })
  try {
    await expectUsable(await readSettings(memory), home, apart)
    await (await (apart ?? home).openLog({ migrate: true })).close()
    await (await home.openLearning({ migrate: true })).close()
    if (apart) await noteLogApart(memory, apart)
  } finally {
    await memory.close()
  }
}

function keepDamage(error: unknown): Error {
  if (error instanceof Error && codeOf(error) === 'CORRUPT') return error
  throw error
}

function asUnavailable(cause: unknown): Error {
  if (!(cause instanceof AsknownError)) throw cause
  const remedy = 'It holds only feedback, so it can also be deleted.'
  return new AsknownError(
    'UNAVAILABLE',
    `The learning store cannot be opened. ${cause.message} ${remedy}`,
  )
}

export async function expectUsable(
  settings: Settings,
  home: Place,
  apart: Place | undefined,
): Promise<void> {
  if (settings.incomplete) {
    throw new AsknownError(
      'CORRUPT',
      settings.incomplete === 'restore'
        ? `${home.name} holds a restore that did not finish. Restore again.`
        : `${home.name} holds a copy that did not finish. Delete it, and copy again.`,
    )
  }
  // Forgetting the audit option must not start a second log. But the saved location is never used automatically, or a
  // copy of the store would write to the original's log.
  if (settings.log_apart && !apart && !(await home.hasLog())) {
    throw new AsknownError(
      'INVALID_INPUT',
      `This store's audit log is kept apart, and was in ${settings.log_apart}. Give its location ` +
        'as the "audit" option, as --audit or in ASKNOWN_AUDIT.',
    )
  }
}

async function noteLogApart(memory: Database<MemorySchema>, { name }: Place): Promise<void> {
  if ((await readSettings(memory)).log_apart) return
  await changeSettings(memory, () => ({ log_apart: name }))
}
