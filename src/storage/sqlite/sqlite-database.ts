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

/** How long a scrub waits for readers. A reader that keeps its snapshot longer is unlikely to finish soon. */
const SCRUB_TIMEOUT_MS = 5000
const PAUSE_MS = 10

/** In bytes. Rewriting a file this small is quicker than starting a thread. */
const SMALL_FILE = 2 ** 20

/** The size in bytes to which the WAL is cut back after a large commit: twice its normal peak. */
const KEPT_LOG = 8 * 2 ** 20

/** In rows. */
const LARGE_COMMIT = 5000
/** SQLite's default. */
const PAGES_A_CHECKPOINT = 1000
/** Free disk space is checked once per this many writes. */
const WRITES_PER_LOOK = 4

const SETTINGS = `
  pragma journal_mode = wal;
  pragma secure_delete = on;
  pragma fullfsync = on;
  pragma synchronous = full;
  pragma journal_size_limit = ${KEPT_LOG};
`

/** One SQLite file in WAL mode, with one write connection and a pool of readers, so reads never wait for writes. */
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

  /** Uses the write connection if it is idle, because each commit invalidates the other connections' page caches. */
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
      // While a reader blocks WAL truncation, each rebuild would append another copy of the database to the WAL.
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
      .map((found) => ({ ok: false, detail: `${found}. Restore a backup.` }))
  }

  async close(): Promise<void> {
    await this.#readers.close()
    await this.#writer.close()
  }

  /** Commits without SQLite's automatic checkpoint, which would block the event loop. A thread checkpoints instead. */
  #commitLarge(): Promise<void> {
    const writer = this.#writer
    writer.exec('pragma wal_autocheckpoint = 0')
    try {
      writer.run('commit')
    } finally {
      writer.exec(`pragma wal_autocheckpoint = ${PAGES_A_CHECKPOINT}`)
    }
    // A failure is harmless: the next commit checkpoints the WAL.
    return runInThread(this.#path, `${SETTINGS} pragma wal_checkpoint(passive)`, 0).catch(() => {})
  }

  /** Runs a script that rewrites much of the file, then truncates the WAL. */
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

  /** Retries a step while a lock blocks it, up to a timeout. Other writes can run between attempts. */
  async #persist(step: () => void, lockTimeoutMs?: number): Promise<void> {
    for (const since = performance.now(); ; await sleep(PAUSE_MS)) {
      try {
        return await this.#writing(async () => {
          this.#setDurable(true)
          step()
        })
      } catch (error) {
        // Wait longer for this process's own reads, which are sure to finish.
        const timeoutMs =
          lockTimeoutMs ?? (this.#readers.isBusy ? LOCK_TIMEOUT_MS : SCRUB_TIMEOUT_MS)
        if (!(error instanceof RolledBack) || performance.now() - since > timeoutMs) throw error
      }
    }
  }

  /** SQLite keeps writing to a deleted file, and those writes are lost when the process exits. */
  #expectInPlace(): void {
    if (statSync(this.#path, { bigint: true, throwIfNoEntry: false })?.ino === this.#inode) return
    const cause = `${this.#path} was deleted or replaced while this process had it open.`
    throw new AsknownError('UNAVAILABLE', `${cause} Restart the process, and run "asknown doctor".`)
  }

  #reading<T>(tenant: string, work: (reader: Connection<Schema>) => Promise<T>): Promise<T> {
    return this.#readers.use(tenant, (reader) => readOn(reader, work))
  }

  /** Runs `work` on the write connection. If the disk fills up, frees the WAL space that `work` used. */
  async #writing<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await this.#writer.exclusively(work)
    } catch (error) {
      if (isOutOfRoom(error)) await this.#giveRoomBack()
      throw error
    }
  }

  /** Trims the WAL before checkpointing, because a checkpoint may itself need space, and a reader can block it. */
  async #giveRoomBack(): Promise<void> {
    const writer = this.#writer
    await unlessFault(writer.exclusively(() => trimLog(writer, this.#path)))
    await unlessFault(writer.exclusively(async () => this.#truncateLog()))
  }

  /** Checkpoints, so that the next commit reuses the WAL from its start instead of growing it. */
  #reuseLog(): void {
    try {
      this.#writer.values('pragma wal_checkpoint(passive)')
    } catch {
      // The write may still fit, and reports its own error if not.
    }
  }

  #setDurable(durable: boolean): void {
    if (durable === this.#durable) return
    this.#writer.exec(`pragma synchronous = ${durable ? 'full' : 'normal'}`)
    this.#durable = durable
  }

  #truncateLog(): void {
    // A checkpoint that is blocked by a reader returns `busy` instead of throwing.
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
