import { hash } from 'node:crypto'
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { AsknownError } from '../../model/errors.ts'
import type { Scope } from '../../model/scope.ts'
import { git, rootAround } from './git.ts'

const PINNED = 'asknown.project'
const PLAIN_PIN = /\n\[asknown\]\n\tproject = ([\w./~-]+)\n(?:\[|$)/

/** How many local clones of clones are followed. The limit also breaks cycles. */
const LONGEST_CHAIN = 4

/**
 * The project of the git repository around a folder, or undefined outside one. It is the same in
 * every subfolder, worktree and clone, and differs between repositories that only share a name.
 *
 * With `pin`, it is kept in the repository's config, so that the memories stay with the project
 * when the folder is moved or its remote changes.
 */
export function projectAround(folder: string, { pin }: { pin: boolean }): string | undefined {
  const root = rootAround(folder)
  if (!root) return undefined
  const known = plainPinIn(join(root, '.git', 'config'))
  if (known) return known
  const project = projectOf(folder, LONGEST_CHAIN)
  if (project === undefined) {
    // Continuing without a project would show this project's memories to every other project.
    throw new AsknownError(
      'UNAVAILABLE',
      `git cannot read the repository around ${folder}, so its project is unknown. ` +
        'Make "git status" work there, or give --project or --global.',
    )
  }
  if (pin && !project.pinned) git(folder, 'config', '--local', PINNED, project.name)
  return project.name
}

/** The project name that a new clone of the remote would get. Undefined unless the remote is on another machine. */
export function projectOfClones(folder: string): string | undefined {
  return hostAndPath(git(folder, 'config', '--local', '--get', 'remote.origin.url') ?? '')
}

/** Starting git takes 5% of a hook's time, so a pin in the usual format is read straight from the config file. */
function plainPinIn(config: string): string | undefined {
  if (!existsSync(config)) return undefined
  return PLAIN_PIN.exec(readFileSync(config, 'utf8'))?.[1]
}

function projectOf(folder: string, hops: number): { name: string; pinned: boolean } | undefined {
  const setting = (key: string): string | undefined =>
    git(folder, 'config', '--local', '--get', key)
  const pinned = setting(PINNED)
  if (pinned) return { name: pinned, pinned: true }
  const gitFolder = git(folder, 'rev-parse', '--git-common-dir')
  if (!gitFolder) return undefined

  const remote = setting('remote.origin.url') ?? ''
  const source = remote.startsWith('file:///') ? fileURLToPath(remote) : remote
  const name = isAbsolute(source)
    ? hops > 0 && existsSync(source) && projectOf(source, hops - 1)?.name
    : hostAndPath(source)
  return { name: name || byLocation(resolve(folder, gitFolder)), pinned: false }
}

/** `github.com/acme/api`, whether the remote is HTTPS or SSH, and without any credentials. */
function hostAndPath(remote: string): string | undefined {
  const url = remote.includes('://') ? remote : `ssh://${remote.replace(':', '/')}`
  if (!remote.includes(':') || !URL.canParse(url)) return undefined
  const { hostname, pathname } = new URL(url)
  return `${hostname}/${pathname.replace(/^\/+|(?:\.git)?\/*$/g, '')}`.toLowerCase()
}

function byLocation(gitFolder: string): string {
  const path = realpathSync.native(gitFolder)
  const name = basename(path) === '.git' ? basename(dirname(path)) : basename(path, '.git')
  return `${name}-${hash('sha256', path).slice(0, 8)}`
}

/** A scope, in the project around a folder unless it names one. */
export function scopeIn(folder: string, scope: Scope, purpose: 'read' | 'write'): Scope {
  const project = scope.project ?? projectAround(folder, { pin: purpose === 'write' })
  return project === undefined ? scope : { ...scope, project }
}
