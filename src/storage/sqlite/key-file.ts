import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { toFault } from './faults.ts'
import { OWNER_ONLY_FILE } from './folder.ts'
import { syncFolderOf, writeWhole } from './whole-file.ts'

export function readKeyFile(path: string): string | undefined {
  try {
    return (existsSync(path) && readFileSync(path, 'utf8').trim()) || undefined
  } catch (error) {
    throw toFault(error, path)
  }
}

/** The secret is on disk before any hash that needs it can be. */
export function createKeyFile(path: string): string {
  const secret = newSecret()
  writeFileSync(path, `${secret}\n`, { mode: OWNER_ONLY_FILE, flush: true })
  syncFolderOf(path)
  return secret
}

/** A key file may be a link into a safer place, which is where the secret must go. */
export function replaceKeyFile(path: string, secret: string): Promise<void> {
  return writeWhole(realpathSync(path), (file) => pipeline([`${secret}\n`], file))
}

export function newSecret(): string {
  return randomBytes(32).toString('base64url')
}
