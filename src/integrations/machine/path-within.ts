import { isAbsolute, relative, resolve, sep } from 'node:path'

/** The path from a folder to a file inside it, with `/` on every platform. Undefined for a file outside. */
export function pathWithin(folder: string, file: string): string | undefined {
  const path = relative(folder, resolve(folder, file))
  const steps = path.split(sep)
  return isAbsolute(path) || steps[0] === '..' ? undefined : steps.join('/')
}

export function isInside(file: string, folder: string): boolean {
  return pathWithin(folder, file) !== undefined
}
