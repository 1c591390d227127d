import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import untildify from 'untildify'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { isImportable } from '../formats/recognise.ts'
import { rootAround } from '../git/git.ts'
import { isInside } from '../machine/path-within.ts'

export interface FoundFiles {
  files: string[]
  /** The folders that were named. */
  folders: string[]
  /** The files in those folders whose type cannot be imported. */
  skipped: string[]
}

/** A symbolic link could point to any file on this machine. `~$` starts the names of Office's lock files. */
const SEARCH = {
  gitignore: true,
  followSymbolicLinks: false,
  ignore: ['**/node_modules', '**/~$*'],
}

/** Expands paths and globs to files. An explicitly named file is included even if git ignores it. */
export async function findFiles(names: readonly string[]): Promise<FoundFiles> {
  const [files, folders, skipped]: [string[][], string[], string[][]] = [[], [], []]
  for (const name of names) {
    const path = untildify(name)
    const stats = name === '-' ? undefined : statSync(path, { throwIfNoEntry: false })
    if (stats?.isDirectory()) {
      const all = await matching('**', path)
      folders.push(path)
      files.push(all.filter(isImportable))
      skipped.push(all.filter((file) => !isImportable(file)))
    } else {
      files.push(stats || name === '-' ? [path] : await ofGlob(path))
    }
  }
  const seen = new Set<string>()
  const isFirst = (path: string): boolean =>
    !seen.has(resolve(path)) && Boolean(seen.add(resolve(path)))
  return {
    files: files.flat().filter(isFirst),
    folders,
    skipped: unique(skipped.flat()).filter(isFirst),
  }
}

async function ofGlob(path: string): Promise<string[]> {
  const { default: picomatch } = await import('picomatch')
  const { base, glob, isGlob } = picomatch.scan(path.replaceAll(sep, '/'))
  // The file does not exist. Opening it later reports the error.
  if (!isGlob) return [path]
  const files = await matching(glob, base || '.')
  if (files.length > 0) return files
  throw new AsknownError(
    'INVALID_INPUT',
    `No file matches ${path}. Files that git ignores are not matched.`,
  )
}

/** Sorted by name, in natural order. */
async function matching(glob: string, folder: string): Promise<string[]> {
  if (!existsSync(folder)) return []
  const { globby } = await import('globby')
  const found = await globby(glob, { ...SEARCH, cwd: realpathSync(folder) })
  const { compare } = new Intl.Collator('en', { numeric: true })
  return found.sort(compare).map((path) => join(folder, path))
}

/** Resolves an included file. It must be in the same repository or folder, since the including file may be untrusted. */
export function includedBy(file: string | undefined, written: string): string {
  const folder = realpathSync(file === undefined ? '.' : dirname(file))
  const path = resolve(folder, untildify(written))
  if (!existsSync(path))
    throw new AsknownError('INVALID_INPUT', `It includes ${written}, and there is no such file.`)
  if (isInside(realpathSync(path), rootAround(folder) ?? folder)) return path
  const cause = `It includes ${written}, which lies outside its repository or folder.`
  throw new AsknownError('INVALID_INPUT', `${cause} Import that file by its name.`)
}
