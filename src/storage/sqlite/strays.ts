import { type BigIntStats, closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** The files that a store makes, with SQLite's side files and the copies from before a migration. */
const OWN = /^(?:memory|audit|learning)\.db(?:-wal|-shm|-journal|\.format-\d+(?:\.part)?)?$/

/** What an interrupted backup left. */
const PARTIAL_BACKUP = /\.[\da-f]{8}(?:\.asknown)?\.partial$/

// From SQLite's file format. Each of our application ids begins with the same three letters.
const HEADER_BYTES = 72
const DATABASE = /^SQLite format 3\0.{52}AKN/s
const WRITE_AHEAD_LOG = '\x37\x7f\x06'

/**
 * Lists the stray copies of store data beside a database, which erasure cannot reach. Each sync tool names its
 * conflict copies differently, so they are recognised by their file headers.
 */
export function straysBeside(path: string): string[] {
  const folder = dirname(path)
  const names = readdirSync(folder)
  const statOf = (name: string): BigIntStats | undefined => {
    try {
      return statSync(join(folder, name), { bigint: true })
    } catch {
      return undefined
    }
  }
  // Never open a link to one of the store's own files: closing it would release this process's locks on that file.
  const own = new Set(names.filter((name) => OWN.test(name)).map((name) => statOf(name)?.ino))
  const isCopy = (name: string): boolean => {
    const found = statOf(name)
    if (!found?.isFile() || own.has(found.ino)) return false
    const header = headerOf(join(folder, name))
    return (
      DATABASE.test(header) ||
      (/memory|audit|learning/.test(name) && header.startsWith(WRITE_AHEAD_LOG))
    )
  }
  return names.filter((name) => PARTIAL_BACKUP.test(name) || (!OWN.test(name) && isCopy(name)))
}

/** Empty if the file cannot be read. */
function headerOf(path: string): string {
  try {
    const file = openSync(path, 'r')
    try {
      const header = Buffer.alloc(HEADER_BYTES)
      return header.toString('latin1', 0, readSync(file, header))
    } finally {
      closeSync(file)
    }
  } catch {
    return ''
  }
}
