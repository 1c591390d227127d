import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

const LONGEST_OUTPUT = 64 * 2 ** 20

/** A repository's config must not be able to make a recall run a program, as `core.fsmonitor` would. */
const PLAINLY = ['--no-optional-locks', '-c', 'core.fsmonitor=false']

/** What git prints, or undefined if it fails. */
export function git(folder: string, ...args: string[]): string | undefined {
  return gitBytes(folder, ...args)
    ?.toString()
    .trim()
}

export function gitBytes(folder: string, ...args: string[]): Buffer | undefined {
  // Loaded here, since most prompts' hooks start no git.
  const { spawnSync } = process.getBuiltinModule('node:child_process')
  const { status, stdout } = spawnSync('git', [...PLAINLY, ...args], {
    cwd: folder,
    windowsHide: true,
    maxBuffer: LONGEST_OUTPUT,
  })
  return status === 0 ? stdout : undefined
}

/** The files that git tracks, or those that it neither tracks nor ignores, or both. */
export function filesIn(root: string, ...which: ('--cached' | '--others')[]): string[] {
  const listed = git(root, 'ls-files', '-z', '--exclude-standard', ...which)
  return listed?.split('\0').filter(Boolean) ?? []
}

/** Where git keeps a working tree's `HEAD`. For a worktree or a submodule, `.git` is a file that says so. */
export function gitFolderOf(root: string): string {
  const entry = join(root, '.git')
  if (!statSync(entry).isFile()) return entry
  return resolve(root, readFileSync(entry, 'utf8').replace('gitdir:', '').trim())
}

/** Undefined if no branch is checked out. */
export function branchAt(root: string): string | undefined {
  return git(root, 'symbolic-ref', '--quiet', '--short', 'HEAD')
}

/** The top of the working tree that a folder is in. */
export function rootAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  const parent = dirname(folder)
  return parent === folder ? undefined : rootAround(parent)
}

/**
 * The folder that determines an agent's project. A submodule belongs to the working tree where the
 * host was started. `isStart` identifies that tree. If it matches none, the outermost tree is used.
 */
export function projectFolderOf(folder: string, isStart: (root: string) => boolean): string {
  const root = rootAround(folder)
  if (!root || isStart(root) || !/[\\/]\.git[\\/](?:.+[\\/])?modules[\\/]/.test(gitFolderOf(root)))
    return folder
  const outer = rootAround(dirname(root))
  return outer ? projectFolderOf(outer, isStart) : folder
}
