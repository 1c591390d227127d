import { statfsSync, statSync, truncateSync } from 'node:fs'
import { AsknownError } from '../../model/errors.ts'
import { type Connection, deadlineIn } from './connection.ts'

/** In bytes. With less free, the write-ahead logs of a store's three files could take it all. */
const LOW = 16 * 2 ** 20

/** In bytes: what a rebuild leaves free, for the events of the calls that go on meanwhile. */
const SPARE = 256 * 2 ** 10

/** SQLite keeps a temporary database in its page cache up to this many bytes. */
const CACHED = 16_000_000

/** The sizes of the write-ahead log's headers, from SQLite's file format. */
const LOG_HEADER = 32
const FRAME_HEADER = 24

/** In milliseconds. Another process that holds the lock gives the room back itself, if it fails too. */
const TRIM_TIMEOUT_MS = 250

export function isLowOnRoom(path: string): boolean {
  return freeBytesAt(path) < LOW
}

/** With less, a commit that has to split a page can fail where the one before it fitted. */
export function expectSpareRoom(path: string): void {
  if (freeBytesAt(path) >= SPARE / 2) return
  throw new AsknownError('UNAVAILABLE', `The disk of ${path} is all but full. Make room on it.`)
}

export function isMostlyFree<Schema>(connection: Connection<Schema>): boolean {
  return 2 * pragmaOf(connection, 'freelist_count') > pragmaOf(connection, 'page_count')
}

function pragmaOf<Schema>(connection: Connection<Schema>, name: string): number {
  return Number(connection.values(`pragma ${name}`)[0])
}

/** `vacuum` writes the database into the write-ahead log, from a temporary copy on some disk. */
export function hasRoomToRebuild<Schema>(connection: Connection<Schema>, path: string): boolean {
  const pragma = (name: string): number => pragmaOf(connection, name)
  const pages = pragma('page_count') - pragma('freelist_count')
  const bytes = pages * (pragma('page_size') + FRAME_HEADER)
  const copies = bytes > CACHED && sharesDiskWithTemporaryFiles(path) ? 2 : 1
  return freeBytesAt(path) >= copies * bytes + SPARE
}

/**
 * Cuts the pages of a failed transaction off the write-ahead log. SQLite leaves them there, and can
 * only empty the whole log, which takes free room and no readers. The caller rolls back afterwards.
 */
export async function trimLog<Schema>(writer: Connection<Schema>, path: string): Promise<void> {
  const pageSize = pragmaOf(writer, 'page_size')
  const version = (): unknown => writer.values('pragma data_version')[0]
  // SQLite counts the committed frames only outside a transaction. The count holds under the lock
  // if no other connection has committed in between.
  const before = version()
  const frames = Number(writer.row('pragma wal_checkpoint(noop)').log)
  await writer.whenFree(() => writer.run('begin immediate'), deadlineIn(TRIM_TIMEOUT_MS))
  if (!(frames >= 0) || version() !== before) return
  const log = `${path}-wal`
  const committed = LOG_HEADER + frames * (FRAME_HEADER + pageSize)
  if (statSync(log).size > committed) truncateSync(log, committed)
}

/** Infinite where the file system does not say. */
function freeBytesAt(path: string): number {
  try {
    const { blocks, bavail, bsize } = statfsSync(path)
    return blocks > 0 ? bavail * bsize : Infinity
  } catch {
    return Infinity
  }
}

/** The folders are those that SQLite tries, in its order. */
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
