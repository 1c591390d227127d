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
  /** What lies in those, and is of no kind that is read. */
  skipped: string[]
}

/** A link may lead to any file of this machine, and `~$` opens the name of Office's lock. */
const SEARCH = {
  gitignore: true,
  followSymbolicLinks: false,
  ignore: ['**/node_modules', '**/~$*'],
}

/** The files that some paths and globs mean. One that is named is taken also if git ignores it. */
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
  // Reading it says why it cannot be read.
  if (!isGlob) return [path]
  const files = await matching(glob, base || '.')
  if (files.length > 0) return files
  throw new AsknownError('INVALID_INPUT', `No file matches ${path}, but for any that git ignores.`)
}

/** In the order of their names, with numbers by value. */
async function matching(glob: string, folder: string): Promise<string[]> {
  if (!existsSync(folder)) return []
  const { globby } = await import('globby')
  const found = await globby(glob, { ...SEARCH, cwd: realpathSync(folder) })
  const { compare } = new Intl.Collator('en', { numeric: true })
  return found.sort(compare).map((path) => join(folder, path))
}

/** The file that another includes. It must lie in the same repository or folder, since the other may be a stranger's. */
export function includedBy(file: string | undefined, written: string): string {
  const folder = realpathSync(file === undefined ? '.' : dirname(file))
  const path = resolve(folder, untildify(written))
  if (!existsSync(path))
    throw new AsknownError('INVALID_INPUT', `It includes ${written}, and there is no such file.`)
  if (isInside(realpathSync(path), rootAround(folder) ?? folder)) return path
  const cause = `It includes ${written}, which lies outside its repository or folder.`
  throw new AsknownError('INVALID_INPUT', `${cause} Import that file by its name.`)
}
