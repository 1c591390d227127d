import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { AsknownError, messageOf } from '../../model/errors.ts'
import { SourceFile } from '../formats/source-file.ts'

export interface OpenFile {
  file: SourceFile
  /** Undefined for a pipe, whose name says nothing of what comes through it. */
  path: string | undefined
  /** How much of it has been read, from 0 to 1, if that is known. */
  progress(): number | undefined
}

/** Opens a file, or standard input for `-`. */
export async function openFile(name: string): Promise<OpenFile> {
  const unreadable = (cause: unknown): never => {
    throw new AsknownError(
      'INVALID_INPUT',
      `${name} cannot be read (${messageOf(cause)}). Name a file that can.`,
      { cause },
    )
  }
  const stats = name === '-' ? undefined : await stat(name).catch(unreadable)
  const size = stats?.isFile() && !/^\/dev\/(?:stdin|fd\/)/.test(name) ? stats.size : undefined
  let read = 0
  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of name === '-' ? process.stdin : createReadStream(name)) {
        read += chunk.length
        yield chunk
      }
    } catch (cause) {
      unreadable(cause)
    }
  }
  const path = size === undefined ? undefined : name
  const file = await SourceFile.open(bytes(), path)
  // The bytes read measure progress only for a file that is read sequentially.
  const byBytes = (): number | undefined =>
    size && !file.isZip && !file.isDatabase ? read / size : undefined
  return { file, path, progress: () => file.progress ?? byBytes() }
}
