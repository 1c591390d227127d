// What a test may need of the operating system. Linux has all of it, so nothing is skipped there.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'

export const IS_WINDOWS = process.platform === 'win32'

/** Windows has access lists in their place. */
export const HAS_FILE_MODES = !IS_WINDOWS

/** Windows ends a process at once, whatever the signal, and its exit code is then 1. */
export const HAS_SIGNALS = !IS_WINDOWS

/** Its `script` gives a command a terminal, and its `prlimit` makes a disk seem full. */
export const HAS_UTIL_LINUX = process.platform === 'linux'

/** The shell in which Claude Code runs a hook. On Windows it comes with Git, and is not on the PATH. */
export function posixShell() {
  if (!IS_WINDOWS) return '/bin/sh'
  const gitCore = execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim()
  return join(gitCore, '../../../bin/sh.exe')
}
