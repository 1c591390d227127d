import { randomBytes } from 'node:crypto'
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { toFault } from './faults.ts'
import { OWNER_ONLY_FILE } from './folder.ts'

export function readKeyFile(path: string): string | undefined {
  try {
    return (existsSync(path) && readFileSync(path, 'utf8').trim()) || undefined
  } catch (error) {
    throw toFault(error, path)
  }
}

/** The secret is on disk before any hash that needs it can be. */
export function createKeyFile(path: string): string {
  const secret = randomBytes(32).toString('base64url')
  writeFileSync(path, `${secret}\n`, { mode: OWNER_ONLY_FILE, flush: true })
  // Windows cannot sync a folder, and commits a file's name with the file.
  if (process.platform !== 'win32') {
    const folder = openSync(dirname(path), 'r')
    fsyncSync(folder)
    closeSync(folder)
  }
  return secret
}
