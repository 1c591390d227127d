import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type * as z from 'zod'
import { AsknownError, messageOf } from '../../model/errors.ts'

/** A small JSON file that Asknown owns. Writes are atomic, since other processes may read it at any moment. */
export class SettingsFile<Schema extends z.ZodType> {
  readonly #path: string
  readonly #schema: Schema

  constructor(path: string, schema: Schema) {
    this.#path = path
    this.#schema = schema
  }

  /** Undefined if there is no file. */
  get writtenAt(): number | undefined {
    return statSync(this.#path, { throwIfNoEntry: false })?.mtimeMs
  }

  read(): z.output<Schema> {
    return this.#attempt('Delete it, or put it right.', () =>
      this.#schema.parse(
        existsSync(this.#path) ? JSON.parse(readFileSync(this.#path, 'utf8')) : {},
      ),
    )
  }

  write(settings: z.output<Schema>): void {
    this.#attempt('Check its permissions and the free disk space.', () => {
      const next = `${this.#path}.${process.pid}`
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 })
      writeFileSync(next, `${JSON.stringify(settings, null, 2)}\n`, { mode: 0o600 })
      renameSync(next, this.#path)
    })
  }

  #attempt<T>(remedy: string, work: () => T): T {
    try {
      return work()
    } catch (cause) {
      const message = `${this.#path} cannot be used (${messageOf(cause).split('\n', 1)}). ${remedy}`
      throw new AsknownError('UNAVAILABLE', message, { cause })
    }
  }
}
