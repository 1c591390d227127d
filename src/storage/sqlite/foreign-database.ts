import { constants, copyFileSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type Driver from 'better-sqlite3'
import { AsknownError, messageOf } from '../../model/errors.ts'
import { loadDriver } from './driver.ts'

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`

/** A read-only snapshot of another program's SQLite file. */
export class ForeignDatabase {
  readonly tables: readonly string[]
  readonly #path: string
  readonly #native: Driver.Database
  readonly #scratch: string | undefined

  /**
   * Even a read-only connection creates -wal and -shm files beside a WAL database. So a database that no program has
   * open is read from a copy. A database in use already has those files, and is read in place.
   */
  constructor(path: string, { isWal }: { isWal: boolean }) {
    const driver = loadDriver()
    this.#path = realpathSync(path)
    if (isWal && !existsSync(`${this.#path}-shm`))
      this.#scratch = mkdtempSync(join(tmpdir(), 'asknown-'))
    try {
      const file = this.#scratch ? copyTo(this.#scratch, this.#path) : this.#path
      this.#native = new driver(file, { readonly: true, fileMustExist: true })
      this.#native.exec('begin')
      this.tables = this.#names(`select lower(name) from sqlite_schema where type = 'table'`)
    } catch (cause) {
      this.#dropCopy()
      throw this.#unreadable(cause)
    }
    // An open file stays readable once deleted, so delete the copy now, before a crash can leave it behind.
    if (process.platform !== 'win32') this.#dropCopy()
  }

  columnsOf(table: string): string[] {
    return this.#names('select lower(name) from pragma_table_info(?)', table)
  }

  /** Yields a table's rows, with whichever of `columns` exist. A missing table yields nothing. */
  *rows(
    table: string,
    columns: readonly string[],
    only?: { column: string; value: string },
  ): Generator<Record<string, unknown>> {
    if (!this.tables.includes(table)) return
    try {
      const present = this.columnsOf(table)
      const chosen = columns.filter((name) => present.includes(name)).map(quoted)
      if (chosen.length === 0) return
      const list = chosen.map((name) => `${name} as ${name}`).join(', ')
      const query = `select ${list} from ${quoted(table)} ${only ? `where ${quoted(only.column)} = ?` : 'not indexed'}`
      yield* this.#native
        .prepare<string[], Record<string, unknown>>(query)
        .iterate(...(only ? [only.value] : []))
    } catch (cause) {
      throw this.#unreadable(cause)
    }
  }

  close(): void {
    this.#native.close()
    this.#dropCopy()
  }

  #names(query: string, ...values: string[]): string[] {
    return this.#native
      .prepare<string[], string>(query)
      .pluck()
      .all(...values)
  }

  #dropCopy(): void {
    if (this.#scratch) rmSync(this.#scratch, { recursive: true, force: true })
  }

  #unreadable(cause: unknown): AsknownError {
    const message =
      `${this.#path} cannot be read as a database (${messageOf(cause)}). ` +
      'Close the program that uses it, or copy it again with its -wal file.'
    return new AsknownError('INVALID_INPUT', message, { cause })
  }
}

function copyTo(folder: string, path: string): string {
  const copy = join(folder, 'copy.db')
  for (const suffix of ['', '-wal']) {
    if (existsSync(path + suffix))
      copyFileSync(path + suffix, copy + suffix, constants.COPYFILE_FICLONE)
  }
  return copy
}
