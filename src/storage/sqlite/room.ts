import { statfsSync, statSync, truncateSync } from 'node:fs'
import { AsknownError } from '../../model/errors.ts'
import { type Connection, deadlineIn } from './connection.ts'

/** In bytes. With less free space, the WALs of a store's three databases could fill the disk. */
const LOW = 16 * 2 ** 20

/** Bytes that a rebuild leaves free, for the audit events of concurrent calls. */
const SPARE = 256 * 2 ** 10

/** SQLite keeps a temporary database in its page cache up to this many bytes. */
const CACHED = 16_000_000

/** The sizes of the write-ahead log's headers, from SQLite's file format. */
const LOG_HEADER = 32
const FRAME_HEADER = 24

/** A short wait is enough: if the process that holds the lock runs out of space too, it trims the WAL itself. */
const TRIM_TIMEOUT_MS = 250

export function isLowOnRoom(path: string): boolean {
  return freeBytesAt(path) < LOW
}

/** Throws if the disk is so full that one commit might fit and the next, which splits a page, might not. */
export function expectSpareRoom(path: string): void {
  if (freeBytesAt(path) >= SPARE / 2) return
  throw new AsknownError('UNAVAILABLE', `The disk of ${path} is nearly full. Free some space.`)
}

export function isMostlyFree<Schema>(connection: Connection<Schema>): boolean {
  return 2 * pragmaOf(connection, 'freelist_count') > pragmaOf(connection, 'page_count')
}

function pragmaOf<Schema>(connection: Connection<Schema>, name: string): number {
  return Number(connection.values(`pragma ${name}`)[0])
}

/** `vacuum` builds a temporary copy of the database, maybe on the same disk, and then writes it all to the WAL. */
export function hasRoomToRebuild<Schema>(connection: Connection<Schema>, path: string): boolean {
  const pragma = (name: string): number => pragmaOf(connection, name)
  const pages = pragma('page_count') - pragma('freelist_count')
  const bytes = pages * (pragma('page_size') + FRAME_HEADER)
  const copies = bytes > CACHED && sharesDiskWithTemporaryFiles(path) ? 2 : 1
  return freeBytesAt(path) >= copies * bytes + SPARE
}

/**
 * Cuts a failed transaction's pages off the end of the WAL. SQLite leaves them there, and can only truncate the whole
 * WAL, which needs free space and no readers. This takes the write lock, so the caller must roll back.
 */
export async function trimLog<Schema>(writer: Connection<Schema>, path: string): Promise<void> {
  const pageSize = pragmaOf(writer, 'page_size')
  const version = (): unknown => writer.values('pragma data_version')[0]
  // SQLite reports the number of committed frames only outside a transaction. That number is still valid under the
  // lock if no other connection has committed in between.
  const before = version()
  const frames = Number(writer.row('pragma wal_checkpoint(noop)').log)
  await writer.whenFree(() => writer.run('begin immediate'), deadlineIn(TRIM_TIMEOUT_MS))
  if (!(frames >= 0) || version() !== before) return
  const log = `${path}-wal`
  const committed = LOG_HEADER + frames * (FRAME_HEADER + pageSize)
  if (statSync(log).size > committed) truncateSync(log, committed)
}

/** Infinity if the file system does not report it. */
function freeBytesAt(path: string): number {
  try {
    const { blocks, bavail, bsize } = statfsSync(path)
    return blocks > 0 ? bavail * bsize : Infinity
  } catch {
    return Infinity
  }
}

/** Checks the same temporary folders as SQLite, in the same order. */
function sharesDiskWithTemporaryFiles(path: string): boolean {
  const { SQLITE_TMPDIR, TMPDIR, TMP, TEMP } = process.env
  const folders =
    process.platform === 'win32'
      ? [TMP, TEMP]
      : [SQLITE_TMPDIR, TMPDIR, '/var/tmp', '/usr/tmp', '/tmp']
  const found = folders.map((folder) => folder && statSync(folder, { throwIfNoEntry: false }))
  const temporary = found.find(Boolean)
  return temporary ? temporary.dev === statSync(path).dev : false
}
