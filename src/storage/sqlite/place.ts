import { join } from 'node:path'
import type { Opening, Place } from '../engine/place.ts'
import { AUDIT_FORMAT } from './audit-format.ts'
import { loadDriver } from './driver.ts'
import { folderPath, isPresent, prepareFolder } from './folder.ts'
import { createKeyFile, formerSecretsOf, readKeyFile, replaceKeyFile } from './key-file.ts'
import { LEARNING_FORMAT } from './learning-format.ts'
import { MEMORY_FORMAT } from './memory-format.ts'
import type { DatabaseFormat } from './migrate.ts'
import { SqliteDatabase } from './sqlite-database.ts'

export function folderPlace(location: string): Place {
  const folder = folderPath(location)
  const keyFile = join(folder, 'secret.key')
  const memoryFile = join(folder, 'memory.db')
  const logFile = join(folder, 'audit.db')
  const learningFile = join(folder, 'learning.db')
  const open = async <Schema>(
    file: string,
    format: DatabaseFormat,
    opening: Opening,
  ): Promise<SqliteDatabase<Schema>> => {
    const driver = loadDriver()
    prepareFolder(folder)
    return SqliteDatabase.open(driver, file, format, opening)
  }
  return {
    name: folder,
    isLocal: true,
    openMemory: (opening) => open(memoryFile, MEMORY_FORMAT, opening),
    openLog: (opening) => open(logFile, AUDIT_FORMAT, opening),
    openLearning: (opening) => open(learningFile, LEARNING_FORMAT, opening),
    hasStore: async () => [memoryFile, logFile, learningFile, keyFile].some(isPresent),
    hasLog: async () => isPresent(logFile),
    secretSource: (given) => ({
      find: () => given ?? readKeyFile(keyFile) ?? (process.env.ASKNOWN_SECRET || undefined),
      create: () => createKeyFile(keyFile),
      isInFile: () => given === undefined && readKeyFile(keyFile) !== undefined,
      former: () => (given === undefined ? formerSecretsOf(keyFile) : []),
      replace: (secret) => replaceKeyFile(keyFile, secret),
      remedy: `Put its key file back at ${keyFile}, or give its secret as the "secret" option or in ASKNOWN_SECRET.`,
    }),
  }
}
