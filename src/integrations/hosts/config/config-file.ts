import { isUtf8 } from 'node:buffer'
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs'
import { dirname, resolve } from 'node:path'
import { Readable } from 'node:stream'
import { writeFile } from 'atomically'
import { AsknownError, codeOf, messageOf } from '../../../model/errors.ts'

const BYTE_ORDER_MARK = '\uFEFF'

/** Only the owner may read a new file, since hosts later store credentials in it. */
const NEW_MODE = 0o600

/** Another program's config file. Saving preserves its byte-order mark, mode, owner and links. */
export class ConfigFile {
  readonly path: string
  readonly exists: boolean
  /** Empty if the file is missing. */
  readonly text: string
  readonly #mark: string

  constructor(path: string) {
    const bytes = bytesAt(path)
    if (bytes && !isUtf8(bytes)) throw unusable('It is not UTF-8. Save it as that.')
    const text = bytes?.toString() ?? ''
    this.path = path
    this.exists = bytes !== undefined
    this.#mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : ''
    this.text = text.slice(this.#mark.length)
  }

  /** The target, if the file is a symbolic link. The target need not exist yet. */
  get target(): string | undefined {
    if (!lstatSync(this.path, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined
    if (this.exists) return realpathSync(this.path)
    return resolve(realpathSync(dirname(this.path)), readlinkSync(this.path))
  }

  /** Whether `save` could have created this file: it is not a link, and has the mode of a new file. */
  get mayBeOurs(): boolean {
    const stats = lstatSync(this.path)
    // Windows has no such modes.
    return stats.isFile() && (process.platform === 'win32' || (stats.mode & 0o777) === NEW_MODE)
  }

  async save(text: string): Promise<void> {
    try {
      // An atomic replace would succeed on a read-only file, so check the permission first.
      if (this.exists) accessSync(this.path, constants.W_OK)
      // Write from a stream, so that a partial write on a full disk raises an error.
      const content = Readable.from([Buffer.from(this.#mark + text)])
      await writeFile(this.target ?? this.path, content, this.exists ? {} : { mode: NEW_MODE })
    } catch (error) {
      throw unusable(`It cannot be written (${messageOf(error)}).`)
    }
  }

  remove(): void {
    try {
      rmSync(this.path, { force: true })
    } catch (error) {
      throw unusable(`It cannot be removed (${messageOf(error)}).`)
    }
  }
}

/** Why a file is left alone. The message quotes none of its content, which may be secret. */
export function unusable(cause: string): AsknownError {
  return new AsknownError('INVALID_INPUT', cause)
}

/** Whether a file contains the word, even if the file cannot be parsed. */
export function mentions(path: string, word: string): boolean {
  try {
    return existsSync(path) && Boolean(bytesAt(path)?.includes(word))
  } catch (error) {
    if (error instanceof AsknownError) return false
    throw error
  }
}

function bytesAt(path: string): Buffer | undefined {
  try {
    if (!statSync(path).isFile()) throw new Error('not a regular file')
    return readFileSync(path)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw unusable(`It cannot be read (${messageOf(error)}).`)
  }
}
