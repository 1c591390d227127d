import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'

const KEPT_DAYS = 30

/** A folder in the platform's cache. It never holds a memory's text. */
export function cacheFolder(name: string): string {
  return join(envPaths('asknown', { suffix: '' }).cache, name)
}

/** Deletes the files that nothing has written to for a month. */
export function dropUnused(folder: string): void {
  const oldest = new Date().setDate(new Date().getDate() - KEPT_DAYS)
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const { mtimeMs = 0 } = statSync(join(folder, name), { throwIfNoEntry: false }) ?? {}
    if (mtimeMs < oldest) rmSync(join(folder, name), { force: true })
  }
}
