import type { CommitMessage } from '../../model/coding/commits.ts'
import type { Instant } from '../../model/time.ts'
import { git } from './git.ts'

export interface LoggedCommit extends CommitMessage {
  at: Instant
}

const PLAIN_LOG = [
  'log',
  '--no-show-signature',
  '--no-color',
  '--no-notes',
  '--encoding=UTF-8',
  '-z',
]

/** The commits that these arguments of `git log` choose, newest first, without merges. Undefined if git knows no such commits. */
export function commitsIn(root: string, ...choice: string[]): LoggedCommit[] | undefined {
  const log = git(
    root,
    ...PLAIN_LOG,
    '--no-merges',
    '--topo-order',
    '--format=%H%n%at%n%s%n%b',
    ...choice,
    '--',
  )
  return log
    ?.split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [id = '', seconds, subject = '', ...body] = entry.split(/\r?\n/)
      return { id, at: Number(seconds) * 1000, subject, body: body.join('\n') }
    })
}

/** The files that each commit touched, under their latest names after any renames in the range. */
export function filesTouchedIn(root: string, ...choice: string[]): Map<string, string[]> {
  const log = git(
    root,
    ...PLAIN_LOG,
    '--no-merges',
    '--topo-order',
    '--format=%x01%H',
    '--name-status',
    '-M',
    '--no-ext-diff',
    ...choice,
    '--',
  )
  const touched = new Map<string, string[]>()
  const laterNames = new Map<string, string>()
  for (const entry of log?.split('\x01').filter(Boolean) ?? []) {
    const [id = '', ...fields] = entry.split('\0')
    const files: string[] = []
    for (let status = fields.shift()?.trim(); status; status = fields.shift()?.trim()) {
      const [before = '', path = before] = fields.splice(0, /^[RC]/.test(status) ? 2 : 1)
      const now = laterNames.get(path) ?? path
      if (status.startsWith('R')) laterNames.set(before, now)
      files.push(now)
    }
    touched.set(id, files)
  }
  return touched
}
