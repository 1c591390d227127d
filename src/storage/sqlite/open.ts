import { join } from 'node:path'
import { codeOf } from '../../model/errors.ts'
import { AuditLog } from '../audit/audit-log.ts'
import type { AuditSchema } from '../audit/schema.ts'
import { MemoryStore } from '../memory/memory-store.ts'
import type { MemorySchema } from '../memory/schema.ts'
import { type SecretSource, unlock } from '../memory/unlock.ts'
import type { Storage } from '../storage.ts'
import { AUDIT_FORMAT } from './audit-format.ts'
import { loadDriver } from './driver.ts'
import { toFault } from './faults.ts'
import { folderPath, prepareFolder } from './folder.ts'
import { createKeyFile, readKeyFile } from './key-file.ts'
import { LOG_FILE, noteWhereLogIs } from './log-location.ts'
import { MEMORY_FORMAT } from './memory-format.ts'
import { SqliteDatabase } from './sqlite-database.ts'

export interface FolderOptions {
  location: string
  audit?: string | undefined
  secret?: string | undefined
}

/** Opens the store in a folder, and creates what is missing. */
export async function openFolder({ location, audit, secret }: FolderOptions): Promise<Storage> {
  const folder = folderPath(location)
  const logFolder = folderPath(audit ?? location)
  const driver = loadDriver()
  prepareFolder(folder)
  prepareFolder(logFolder)
  noteWhereLogIs(folder, logFolder)

  const logFile = await SqliteDatabase.open<AuditSchema>(
    driver,
    join(logFolder, LOG_FILE),
    AUDIT_FORMAT,
  )
  let memoryFile: SqliteDatabase<MemorySchema> | undefined
  const log = new AuditLog(logFile)
  const close = async (): Promise<void> => {
    await memoryFile?.close()
    await logFile.close()
  }
  try {
    memoryFile = await SqliteDatabase.open(driver, join(folder, 'memory.db'), MEMORY_FORMAT)
    const keys = await unlock(memoryFile, secretSource(join(folder, 'secret.key'), secret))
    return { log, contents: { memory: new MemoryStore(memoryFile), keys }, close }
  } catch (error) {
    if (error instanceof Error && codeOf(error) === 'CORRUPT')
      return { log, contents: error, close }
    await close()
    throw toFault(error, folder)
  }
}

function secretSource(keyFile: string, given: string | undefined): SecretSource {
  return {
    find: () => given ?? readKeyFile(keyFile) ?? (process.env.ASKNOWN_SECRET || undefined),
    create: () => createKeyFile(keyFile),
    remedy: `Put its key file back at ${keyFile}, or give its secret as the "secret" option or in ASKNOWN_SECRET.`,
  }
}
