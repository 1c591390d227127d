import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import { rootAround } from '../../../integrations/git/git.ts'
import type { Following } from '../../../integrations/project/following.ts'
import type { Workspace } from '../../../integrations/project/workspace.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Identity } from '../../../model/identity.ts'
import type { Scope } from '../../../model/scope.ts'
import { type Backend, storeAddress, workingFolder, workingScope } from '../store/session.ts'
import { followingOf } from '../store/store-folder.ts'

export interface Project {
  root: string
  scope: Scope
  following: Following
}

export type As = (identity: Partial<Identity>) => Handle

/** Undefined outside a repository, and with `--global`. */
export function projectHere(command: Command, purpose: 'read' | 'write'): Project | undefined {
  const root = rootAround(workingFolder(command))
  const scope = root === undefined ? {} : workingScope(command, purpose)
  if (root === undefined || scope.project === undefined) return undefined
  return { root, scope, following: followingOf(storeAddress(command).location, scope) }
}

export function expectProject(command: Command): Project {
  const project = projectHere(command, 'write')
  if (project) return project
  throw new AsknownError(
    'INVALID_INPUT',
    `${command.name()} works on a project. Run it in a git repository, without --global.`,
  )
}

export async function workspaceOf(
  { root, scope }: Omit<Project, 'following'>,
  as: As,
  store: Backend,
): Promise<Workspace> {
  const bearer = await store.bearer?.()
  return {
    root,
    bearer,
    scope: { ...bearer?.scope, ...scope },
    as: (actor, own = scope) => as({ actor, role: 'owner', scope: own, checkout: root }),
  }
}
