import { createRequire } from 'node:module'
import type Driver from 'better-sqlite3'
import { AsknownError, messageOf } from '../../model/errors.ts'

/** Version 13 of better-sqlite3 crashes on Node 20, which gets version 12 under an alias. */
const PACKAGE = process.versions.node.startsWith('20.') ? 'better-sqlite3-node20' : 'better-sqlite3'

export function loadDriver(): typeof Driver {
  try {
    const driver: typeof Driver = createRequire(import.meta.url)(PACKAGE)
    // The native addon is loaded only when the first database is opened.
    new driver(':memory:').close()
    return driver
  } catch (cause) {
    throw new AsknownError(
      'UNAVAILABLE',
      `The SQLite driver ${PACKAGE} did not load (${messageOf(cause).split('\n', 1)}). ${remedy()}`,
      { cause },
    )
  }
}

export function driverFile(): string {
  return createRequire(import.meta.url).resolve(PACKAGE)
}

function remedy(): string {
  const { bun, deno, node } = process.versions
  if (bun ?? deno)
    return `On this version of ${bun ? 'Bun' : 'Deno'}, use PostgreSQL, or install better-sqlite3 13.`
  return (
    `Install Asknown again under Node ${node}, with optional dependencies and install scripts ` +
    'allowed. A bundle needs that package beside it.'
  )
}
