import { posix } from 'node:path'
import type { Handle } from '../../../core/handle/handle.ts'
import { AsknownError } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Item } from '../../../model/standing/item.ts'
import { Records } from '../records.ts'
import type { Removal } from '../removal.ts'

export const ROOT = '/memories'

export interface File {
  path: string
  content: string
}

/** Control characters, backslashes, and percent-encoded dots and slashes. */
const AMBIGUOUS = /[\p{Cc}\\]|%(?:2e|2f|5c)/iu

/** Normalises a path from the model, and rejects any path outside `ROOT`. */
export function confined(given: string): string {
  if (given.length <= LIMITS.nameBytes && given.startsWith('/') && !AMBIGUOUS.test(given)) {
    const path = posix.resolve(given)
    if (`${path}/`.startsWith(`${ROOT}/`)) return path
  }
  const rule = `must be within ${ROOT}, of at most ${LIMITS.nameBytes} characters, with no escapes`
  throw new AsknownError('INVALID_INPUT', `The path ${rule}.`)
}

/** Stores files as memories whose first line is the path. A directory exists only while it contains a file. */
export class Files {
  readonly #records: Records

  constructor(memory: Handle) {
    this.#records = new Records(memory, 'anthropic')
  }

  /** The file at a path, or all those below it. */
  async at(path: string): Promise<File[]> {
    const files = (await this.#records.under(namesIn(path))).map(toFile)
    if (files.length === 0 && path !== ROOT)
      throw new AsknownError('NOT_FOUND', `The path ${path} does not exist.`)
    return files.sort((a, b) => (a.path < b.path ? -1 : 1))
  }

  async read(path: string): Promise<string> {
    const item = await this.#records.get(namesIn(path))
    if (!item) throw new AsknownError('NOT_FOUND', `There is no file ${path}.`)
    return toFile(item).content
  }

  /** Rejects a path that already exists, or that has a file as an ancestor. */
  async expectFree(path: string): Promise<void> {
    if (path === ROOT || (await this.#records.under(namesIn(path))).length > 0)
      throw new AsknownError('CONFLICT', `${path} already exists. Edit it, or delete it first.`)
    for (let above = posix.dirname(path); above !== ROOT; above = posix.dirname(above))
      if (await this.#records.get(namesIn(above)))
        throw new AsknownError('CONFLICT', `${above} is a file, so nothing can be in it.`)
  }

  /** Returns the kinds of secret that were redacted. */
  async write(files: readonly File[]): Promise<string[]> {
    const results = await this.#records.put(
      files.map(({ path, content }) => ({ path: namesIn(path), text: `${path}\n${content}` })),
    )
    return results.flatMap(({ redacted }) => redacted)
  }

  async delete(files: readonly File[], how: Removal): Promise<void> {
    for (const { path } of files) await this.#records.delete(namesIn(path), how)
  }
}

function namesIn(path: string): string[] {
  return path.split('/').slice(2)
}

function toFile({ text }: Item): File {
  const [path = '', ...lines] = text.split('\n')
  return { path, content: lines.join('\n') }
}
