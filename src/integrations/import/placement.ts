import { existsSync } from 'node:fs'
import { isAbsolute, win32 } from 'node:path'
import { isFault } from '../../model/errors.ts'
import { isCompatible, type Scope, type ScopeField, widen } from '../../model/scope.ts'
import type { Home } from '../formats/source.ts'
import { projectAround } from '../git/project.ts'

export interface Placement {
  /** The caller's explicit scope. It fills in the fields that a record lacks, and excludes records that conflict with it. */
  given: Scope
  /** `given` plus the working directory's project. Used for records with no scope. */
  working: Scope
  /** The scope fields to ignore in the source's records. */
  across: readonly ScopeField[]
}

/** Returns a function that computes a record's scope, or undefined for a record outside the given scope. */
export function placer({ given, working, across }: Placement): (home: Home) => Scope | undefined {
  const byName = (name: string): string =>
    working.project !== undefined && isNameOf(working.project, name) ? working.project : name
  const projects = new Map<string, string | undefined>()

  return ({ scope, folder }) => {
    if (folder !== undefined && given.project === undefined && !across.includes('project')) {
      if (!projects.has(folder)) projects.set(folder, projectAt(folder, byName))
      const project = projects.get(folder)
      return project === undefined ? given : { ...given, project }
    }
    if (!scope) return folder === undefined ? working : given
    const own = widen({ ...scope, project: scope.project && byName(scope.project) }, across)
    return isCompatible(own, given) ? { ...own, ...given } : undefined
  }
}

/** Other products call a project by its folder: `shop` for `github.com/acme/shop` or `shop-3f9a1c2b`. */
function isNameOf(project: string, name: string): boolean {
  const last = project.toLowerCase().split('/').at(-1)
  return [last, last?.replace(/-[\da-f]{8}$/, '')].includes(name.toLowerCase())
}

/** For a folder on another machine, or one that git cannot read, falls back to the folder's name. */
function projectAt(folder: string, byName: (name: string) => string): string | undefined {
  try {
    if (isAbsolute(folder) && existsSync(folder)) return projectAround(folder, { pin: false })
  } catch (error) {
    if (!isFault(error)) throw error
  }
  return byName(win32.basename(folder) || folder)
}
