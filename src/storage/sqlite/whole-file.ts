import { randomBytes } from 'node:crypto'
import { closeSync, createWriteStream, fsyncSync, openSync } from 'node:fs'
import { open, readdir, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { AsknownError, codeOf, messageOf } from '../../model/errors.ts'
import { OWNER_ONLY_FILE } from './folder.ts'

const PARTIAL = '.asknown.partial'
/** In milliseconds. A partial file that has not changed for this long is considered abandoned. */
const ABANDONED = 60_000

/**
 * Writes a file atomically. `write` fills an unlinked file, so even a killed process leaves nothing behind. A named
 * partial file exists only during the final copy. If one is left over, a later call removes it.
 */
export async function writeWhole(
  path: string,
  write: (file: Writable) => Promise<void>,
): Promise<void> {
  const partial = join(dirname(path), `.${randomBytes(4).toString('hex')}${PARTIAL}`)
  try {
    const draft = await open(partial, 'wx+', OWNER_ONLY_FILE)
    try {
      await rm(partial)
      await removeAbandoned(dirname(path))
      const append = (bytes: Buffer, _: unknown, done: (error?: Error) => void): void =>
        void draft.appendFile(bytes).then(() => done(), done)
      await write(new Writable({ write: append }))
      const copy = createWriteStream(partial, { mode: OWNER_ONLY_FILE, flush: true })
      await pipeline(draft.createReadStream({ start: 0 }), copy)
      await rename(partial, path)
      syncFolderOf(path)
    } finally {
      await draft.close()
      await rm(partial, { force: true })
    }
  } catch (cause) {
    if (cause instanceof AsknownError) throw cause
    const message = `${path} could not be written (${codeOf(cause) || messageOf(cause)}).`
    throw new AsknownError('UNAVAILABLE', `${message} Check its folder and the space there.`, {
      cause,
    })
  }
}

/** Makes a new file's directory entry durable. Windows cannot sync a folder, and commits the name with the file. */
export function syncFolderOf(path: string): void {
  if (process.platform === 'win32') return
  const folder = openSync(dirname(path), 'r')
  fsyncSync(folder)
  closeSync(folder)
}

async function removeAbandoned(folder: string): Promise<void> {
  const remove = async (file: string): Promise<void> => {
    if (Date.now() - (await stat(file)).mtimeMs > ABANDONED) await rm(file)
  }
  const names = (await readdir(folder)).filter((name) => name.endsWith(PARTIAL))
  // Failures are ignored: a file may belong to another user, or may just have been renamed.
  await Promise.allSettled(names.map((name) => remove(join(folder, name))))
}
