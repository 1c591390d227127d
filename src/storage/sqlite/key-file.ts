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

/** Syncs the new secret to disk, so that no data that depends on it can be durable first. */
export function createKeyFile(path: string): string {
  const secret = newSecret()
  writeFileSync(path, `${secret}\n`, { mode: OWNER_ONLY_FILE, flush: true })
  syncFolderOf(path)
  return secret
}

/**
 * Keeps the old secret in a `.former` file, because an old copy of the database, or another store that links to the
 * same key file, still needs it. The old secret opens nothing that the new one does not.
 */
export async function replaceKeyFile(path: string, secret: string): Promise<void> {
  const write = (target: string, lines: unknown[]): Promise<void> =>
    writeWhole(target, (file) => pipeline([`${lines.join('\n')}\n`], file))
  await write(formerFileOf(path), [readKeyFile(path), ...formerSecretsOf(path)])
  await write(realpathSync(path), [secret])
}

/** Newest first. */
export function formerSecretsOf(path: string): string[] {
  return (existsSync(path) && readKeyFile(formerFileOf(path))?.split('\n')) || []
}

function formerFileOf(path: string): string {
  return `${realpathSync(path)}.former`
}

export function newSecret(): string {
  return randomBytes(32).toString('base64url')
}
