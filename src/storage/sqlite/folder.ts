import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import untildify from 'untildify'
import { AsknownError, codeOf } from '../../model/errors.ts'
import { toFault } from './faults.ts'

const OWNER_ONLY_FOLDER = 0o700
export const OWNER_ONLY_FILE = 0o600

/** Resolves a location to an absolute path. Expands `~`, since a host's config passes it without a shell. */
export function folderPath(location: string): string {
  // A quoted or prefixed URL must not be taken for a path: the folder's name would contain the password.
  if (/\w\w:\/\/|postgres(?:ql)?:/i.test(location) || location === ':memory:') {
    throw new AsknownError(
      'INVALID_INPUT',
      'A location must be the path of a folder, or a URL that starts with postgres://. ' +
        "A server's URL is for a client, and cannot be opened as a store.",
    )
  }
  if (/^(?:https?:|[\w.-]+:\d{2,5}\/?$)/i.test(location)) {
    const cause = "The location looks like a server's address."
    throw new AsknownError(
      'INVALID_INPUT',
      `${cause} Start it with http:// or https://, or a folder with ./`,
    )
  }
  return resolve(untildify(location))
}

/** Whether a path exists. An inaccessible folder throws, so that its files are not mistaken for missing. */
export function isPresent(path: string): boolean {
  try {
    statSync(path)
    return true
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return false
    throw toFault(error, path)
  }
}

/** Creates the folder with owner-only permissions. An existing folder that is not empty keeps its mode. */
export function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER })
    if (readdirSync(folder).length === 0) chmodSync(folder, OWNER_ONLY_FOLDER)
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR'].includes(codeOf(error))) throw toFault(error, folder)
    throw new AsknownError(
      'INVALID_INPUT',
      `${folder} is a file, or its path goes through a file. Name a folder.`,
    )
  }
}

/**
 * Creates an empty file that only its owner can read; SQLite gives its side files the same mode.
 * An existing file is not opened, since closing it would release this process's locks on it.
 */
export function createPrivately(path: string): void {
  try {
    writeFileSync(path, '', { flag: 'wx', mode: OWNER_ONLY_FILE })
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
}
