import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import untildify from 'untildify'
import { isFault } from '../../model/errors.ts'
import type { LocalScope } from '../../model/scope.ts'
import { rootAround } from '../git/git.ts'
import { projectAround } from '../git/project.ts'
import { pathWithin } from '../machine/path-within.ts'

/** What a source is called in the `ref` of its memories. */
export interface Label {
  anywhere: string
  /** The path from the repository's root, which identifies the file only within that repository's project. */
  local?: { project: string; path: string }
}

/** Returns a function that computes a path's label. The path need not exist any more. */
export function labeller(): (path: string) => Label {
  const root = rootAround(realpathSync.native('.'))
  let known: { project: string | undefined } | undefined
  return (path) => {
    const anywhere = withRealFolder(resolve(untildify(path)))
    if (root === undefined) return { anywhere }
    const local = pathWithin(root, anywhere)
    if (!local) return { anywhere }
    known ??= { project: projectAt(root) }
    return { anywhere, local: known.project ? { project: known.project, path: local } : undefined }
  }
}

export const labelOf = (path: string): Label => labeller()(path)

/** Tolerates a repository that git cannot read, since commands still work there with --project or --global. */
function projectAt(root: string): string | undefined {
  try {
    return projectAround(root, { pin: false })
  } catch (error) {
    if (isFault(error)) return undefined
    throw error
  }
}

export function labelIn(scope: LocalScope, { anywhere, local }: Label): string {
  return local && local.project === scope.project ? local.path : anywhere
}

function withRealFolder(path: string): string {
  const folder = dirname(path)
  if (folder === path) return path
  const real = existsSync(folder) ? realpathSync.native(folder) : withRealFolder(folder)
  return join(real, basename(path))
}
