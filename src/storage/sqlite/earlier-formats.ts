import { readdirSync, renameSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Connection } from './connection.ts'
import { createPrivately } from './folder.ts'

const SUFFIX = '.format-'

/**
 * Copies a database before a migration, to `memory.db.format-1` and so on. The caller holds the write lock on another
 * connection, so no erasure can happen between the copy and the migration.
 */
export function keepEarlierFormat<Schema>(
  reader: Connection<Schema>,
  path: string,
  version: number,
): void {
  const copy = `${path}${SUFFIX}${version}`
  const unfinished = `${copy}.part`
  rmSync(unfinished, { force: true })
  createPrivately(unfinished)
  try {
    reader.run('vacuum into ?', unfinished)
    renameSync(unfinished, copy)
  } finally {
    rmSync(unfinished, { force: true })
  }
}

/** Deletes the pre-migration copies. An erasure must do this, because it cannot edit a file of an earlier format. */
export function dropEarlierFormats(path: string): void {
  const folder = dirname(path)
  const copies = readdirSync(folder).filter((name) => name.startsWith(basename(path) + SUFFIX))
  for (const name of copies) rmSync(join(folder, name), { force: true })
}
