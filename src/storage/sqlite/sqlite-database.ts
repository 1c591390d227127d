import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type Driver from 'better-sqlite3'
import { AsknownError, unlessFault } from '../../model/errors.ts'
import { needsMigration } from '../engine/format-version.ts'
import type { Opening } from '../engine/place.ts'
import type { TransactionWork } from '../sql/database.ts'
import {
  type CheckResult,
  type Database,
  LOCK_TIMEOUT_MS,
  WHOLE_STORE,
  type WriteOptions,
} from '../sql/database.ts'
import { RolledBack } from '../sql/rolled-back.ts'
import { Connection } from './connection.ts'
import { dropEarlierFormats, keepEarlierFormat } from './earlier-formats.ts'
import { isOutOfRoom, toFault } from './faults.ts'
import { createPrivately } from './folder.ts'
import { type DatabaseFormat, migrate, versionOf } from './migrate.ts'
import { ReadConnections } from './readers.ts'
import { expectSpareRoom, hasRoomToRebuild, isLowOnRoom, isMostlyFree, trimLog } from './room.ts'
import { straysBeside } from './strays.ts'
import { runInThread } from './thread.ts'

/** A reader that holds an old snapshot for longer than this is not about to let go. */
const SCRUB_TIMEOUT_MS = 5000
const PAUSE_MS = 10

/** In bytes. Such a file is rewritten in less time than a thread takes to start. */
const SMALL_FILE = 2 ** 20

/** In bytes: twice what the write-ahead log reaches in normal use. A large commit's rest is given back. */
const KEPT_LOG = 8 * 2 ** 20

/** In rows. */
const LARGE_COMMIT = 5000
/** SQLite's default. */
const PAGES_A_CHECKPOINT = 1000
/** The disk's free room is looked up once in so many writes. */
const WRITES_PER_LOOK = 4

const SETTINGS = `
  pragma journal_mode = wal;
  pragma secure_delete = on;
  pragma fullfsync = on;
  pragma synchronous = full;
  pragma journal_size_limit = ${KEPT_LOG};
`

/** One SQLite file. It has connections for reading, so that a read never queues behind a write. */
export class SqliteDatabase<Schema> implements Database<Schema> {
  readonly #path: string
  readonly #format: DatabaseFormat
  readonly #readers: ReadConnections<Schema>
  readonly #writer: Connection<Schema>
  readonly #inode: bigint
  #durable = true
  #writes = 0

  private constructor(driver: typeof Driver, path: string, format: DatabaseFormat) {
    this.#path = path
    this.#format = format
    try {
      createPrivately(path)
      this.#writer = new Connection(driver, path)
      this.#inode = statSync(path, { bigint: true }).ino
      this.#readers = new ReadConnections(() => {
        this.#expectInPlace()
        return new Connection(driver, path)
      })
    } catch (error) {
      throw toFault(error, path)
    }
  }

  static async open<Schema>(
    driver: typeof Driver,
    path: string,
    format: DatabaseFormat,
    opening: Opening,
  ): Promise<SqliteDatabase<Schema>> {
    const database = new SqliteDatabase<Schema>(driver, path, format)
    const writer = database.#writer
    try {
      const isDue = (connection: Connection<Schema>): boolean =>
        needsMigration(path, versionOf(connection, path, format), format.migrations.length, opening)
      const due = await database.#reading(WHOLE_STORE, async (reader) => isDue(reader))
      await writer.exclusively(() => writer.whenFree(() => writer.exec(SETTINGS)))
      if (due)
        await database.write(WHOLE_STORE, async () => {
          if (!isDue(writer)) return
          const version = versionOf(writer, path, format)
          if (version > 0)
            await database.#readers.use(WHOLE_STORE, async (reader) =>
              keepEarlierFormat(reader, path, version),
            )
          migrate(writer, path, format)
        })
      return database
    } catch (error) {
      await database.close()
      throw error
    }
  }

  read<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T> {
    return this.#reading(tenant, (reader) => work(reader.transaction(tenant)))
  }

  /** A commit empties every other connection's cache of pages, so this takes the writer's while that is free. */
  glance<T>(tenant: string, work: TransactionWork<Schema, T>): Promise<T> {
    if (!this.#writer.isFree) return this.read(tenant, work)
    return readOn(this.#writer, (writer) => work(writer.transaction(tenant)))
  }

  async write<T>(
    tenant: string,
    work: TransactionWork<Schema, T>,
    options: WriteOptions = {},
  ): Promise<T> {
    const { durable = true, lockTimeoutMs = LOCK_TIMEOUT_MS } = options
    const writer = this.#writer
    const deadline = (options.waitingSince ?? performance.now()) + lockTimeoutMs
    let checkpoint: Promise<void> | undefined
    const committed = await this.#writing(async () => {
      this.#expectInPlace()
      if (this.#writes++ % WRITES_PER_LOOK === 0 && isLowOnRoom(this.#path)) this.#reuseLog()
      if (options.withSpareRoom) expectSpareRoom(this.#path)
      this.#setDurable(durable)
      await writer.whenFree(() => writer.run('begin immediate'), deadline)
      const changedBefore = writer.changedRows
      const result = await work(writer.transaction(tenant))
      if (writer.changedRows - changedBefore > LARGE_COMMIT) checkpoint = this.#commitLarge()
      else writer.run('commit')
      return result
    })
    await checkpoint
    return committed
  }

  residue(): string[] {
    return straysBeside(this.#path).map((name) => `${name}, a copy in the store's folder`)
  }

  /**
   * `secure_delete` zeroes a deleted row, but not the copies that earlier page splits left behind,
   * nor the write-ahead log. Rebuilding the tables and truncating the log clears both.
   */
  async scrub(lockTimeoutMs?: number): Promise<boolean> {
    const { rebuild } = this.#format
    try {
      await this.#writing(async () => dropEarlierFormats(this.#path))
      // While a reader holds the log, each rebuild would add another copy of the database to it.
      await this.#persist(() => this.#truncateLog(), lockTimeoutMs)
      if (
        !rebuild &&
        !(await this.#writing(async () => hasRoomToRebuild(this.#writer, this.#path)))
      )
        return false
      await this.#rebuild(rebuild ?? 'vacuum', lockTimeoutMs)
      return true
    } catch (error) {
      if (error instanceof AsknownError && error.code === 'UNAVAILABLE') return false
      throw error
    }
  }

  rewrite(): Promise<boolean> {
    return this.scrub()
  }

  async compact(): Promise<void> {
    const isWorthIt = await this.#writing(
      async () => isMostlyFree(this.#writer) && hasRoomToRebuild(this.#writer, this.#path),
    )
    if (isWorthIt) await this.#rebuild('vacuum')
  }

  async findings(): Promise<CheckResult[]> {
    const findings = await this.#reading(WHOLE_STORE, async (reader) => {
      this.#expectInPlace()
      return reader.values('pragma integrity_check(10)').map(String)
    })
    return findings
      .filter((found) => found !== 'ok')
      .map((found) => ({ ok: false, detail: `${found}. Put a backup back.` }))
  }

  async close(): Promise<void> {
    await this.#readers.close()
    await this.#writer.close()
  }

  /** SQLite would copy the write-ahead log into the file as part of the commit. A thread does that afterwards. */
  #commitLarge(): Promise<void> {
    const writer = this.#writer
    writer.exec('pragma wal_autocheckpoint = 0')
    try {
      writer.run('commit')
    } finally {
      writer.exec(`pragma wal_autocheckpoint = ${PAGES_A_CHECKPOINT}`)
    }
    // If it fails, so that the log stays long, the next commit makes the checkpoint.
    return runInThread(this.#path, `${SETTINGS} pragma wal_checkpoint(passive)`, 0).catch(() => {})
  }

  /** Runs a script that writes much of the file anew, and then empties the write-ahead log. */
  async #rebuild(script: string, lockTimeoutMs?: number): Promise<void> {
    const inThread = async (): Promise<void> => {
      const whole = `${SETTINGS} ${script}; pragma busy_timeout = 0; pragma wal_checkpoint(truncate);`
      await runInThread(this.#path, whole, lockTimeoutMs ?? LOCK_TIMEOUT_MS).catch(
        async (error) => {
          const fault = toFault(error, this.#path)
          if (isOutOfRoom(fault)) await this.#giveRoomBack()
          throw fault
        },
      )
    }
    if (statSync(this.#path).size > SMALL_FILE) await inThread()
    else await this.#persist(() => this.#writer.exec(script), lockTimeoutMs)
    await this.#persist(() => this.#truncateLog(), lockTimeoutMs)
  }

  /** Tries a step until no lock is in its way. Other writes go on between the tries. */
  async #persist(step: () => void, lockTimeoutMs?: number): Promise<void> {
    for (const since = performance.now(); ; await sleep(PAUSE_MS)) {
      try {
        return await this.#writing(async () => {
          this.#setDurable(true)
          step()
        })
      } catch (error) {
        // This process's own reads do end.
        const timeoutMs =
          lockTimeoutMs ?? (this.#readers.isBusy ? LOCK_TIMEOUT_MS : SCRUB_TIMEOUT_MS)
        if (!(error instanceof RolledBack) || performance.now() - since > timeoutMs) throw error
      }
    }
  }

  /** SQLite goes on writing to a file that was deleted, and all that is lost when the process ends. */
  #expectInPlace(): void {
    if (statSync(this.#path, { bigint: true, throwIfNoEntry: false })?.ino === this.#inode) return
    const cause = `${this.#path} was deleted or replaced while this process had it open.`
    throw new AsknownError('UNAVAILABLE', `${cause} Restart the process, and run "asknown doctor".`)
  }

  #reading<T>(tenant: string, work: (reader: Connection<Schema>) => Promise<T>): Promise<T> {
    return this.#readers.use(tenant, (reader) => readOn(reader, work))
  }

  /** Runs `work` on the writing connection. If the disk fills up, the room that it took is given back. */
  async #writing<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await this.#writer.exclusively(work)
    } catch (error) {
      if (isOutOfRoom(error)) await this.#giveRoomBack()
      throw error
    }
  }

  /** Trimming goes first, since a checkpoint may itself need room, and cannot get past a reader. */
  async #giveRoomBack(): Promise<void> {
    const writer = this.#writer
    await unlessFault(writer.exclusively(() => trimLog(writer, this.#path)))
    await unlessFault(writer.exclusively(async () => this.#truncateLog()))
  }

  /** After a checkpoint the next commit starts the write-ahead log over, and does not lengthen it. */
  #reuseLog(): void {
    try {
      this.#writer.values('pragma wal_checkpoint(passive)')
    } catch {
      // The write may still fit, and reports its own fault if it does not.
    }
  }

  #setDurable(durable: boolean): void {
    if (durable === this.#durable) return
    this.#writer.exec(`pragma synchronous = ${durable ? 'full' : 'normal'}`)
    this.#durable = durable
  }

  #truncateLog(): void {
    // A checkpoint that a reader blocks reports it in its result, and does not fail.
    const [busy] = this.#writer.values('pragma wal_checkpoint(truncate)')
    if (busy) throw Object.assign(new Error('a reader holds the log'), { code: 'SQLITE_BUSY' })
  }
}

function readOn<Schema, T>(
  connection: Connection<Schema>,
  work: (connection: Connection<Schema>) => Promise<T>,
): Promise<T> {
  return connection.exclusively(async () => {
    connection.run('begin')
    // The first read takes the snapshot, and is the only one that can find the file locked.
    await connection.whenFree(() => connection.values('select 1 from sqlite_schema limit 1'))
    return work(connection)
  })
}
