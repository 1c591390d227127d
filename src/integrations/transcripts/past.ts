import { statSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import type { Step } from '../../model/coding/step.ts'
import { rootAround } from '../git/git.ts'
import { claudeFolder, codexFolder, entriesOf } from '../hosts/folders.ts'
import type { HostName } from '../hosts/hosts.ts'
import { claudeProjectFolder, geminiProjectFolders } from '../hosts/own-memory.ts'
import type { OpenCodeStore } from './opencode.ts'
import { fieldsOf, textOf } from './tool-calls.ts'
import { firstLineOf, readTranscript, startFolderOf } from './transcript.ts'

export interface PastConversation {
  host: HostName
  /** The session id that the host's hooks receive. */
  id: string
  updatedAt: number
  steps(): Step[]
}

/** The hosts' past conversations in a working tree, oldest first. With `since`, only those updated after that time. */
export function pastConversations(
  root: string,
  openCode: OpenCodeStore,
  since = 0,
): PastConversation[] {
  // A folder that is gone, or that lies in a repository of its own, may be another project's.
  const isHere = (folder: string | undefined): boolean =>
    folder === root || (folder?.startsWith(root + sep) === true && rootAround(folder) === root)
  const recentIn = (folders: readonly string[], recursive = false): string[] =>
    folders
      .flatMap((folder) => entriesOf(folder, { recursive }))
      .filter((path) => path.endsWith('.jsonl') && updatedAt(path) > since)
  const ofFile = (host: HostName, path: string, id: unknown): PastConversation => ({
    host,
    id: textOf(id) ?? basename(path, '.jsonl'),
    updatedAt: updatedAt(path),
    steps: () => readTranscript(path).steps,
  })

  // Claude Code maps paths such as `a-b` and `a/b` to the same folder name, so check each transcript's own `cwd`.
  const claude = recentIn(
    entriesOf(join(claudeFolder(), 'projects')).filter((one) =>
      `${one}-`.startsWith(`${claudeProjectFolder(root)}-`),
    ),
  )
    .filter((path) => !basename(path).startsWith('agent-'))
    .filter((path) => {
      const folder = startFolderOf(path)
      return folder === undefined ? dirname(path) === claudeProjectFolder(root) : isHere(folder)
    })
    .map((path) => ofFile('claude-code', path, undefined))
  const codex = recentIn([join(codexFolder(), 'sessions')], true).flatMap((path) => {
    const { id, cwd, source, thread_source: thread = 'user' } = fieldsOf(firstLineOf(path).payload)
    return isHere(textOf(cwd)) && thread === 'user' && typeof source !== 'object'
      ? [ofFile('codex', path, id)]
      : []
  })
  const gemini = recentIn(geminiProjectFolders(root).map((folder) => join(folder, 'chats'))).map(
    (path) => ofFile('gemini-cli', path, firstLineOf(path).sessionId),
  )
  const ofOpenCode = openCode
    .conversations()
    .filter((one) => isHere(one.folder) && one.updatedAt > since)
    .map(
      ({ id, updatedAt }): PastConversation => ({
        host: 'opencode',
        id,
        updatedAt,
        steps: () => openCode.stepsOf(id),
      }),
    )
  return [...claude, ...codex, ...gemini, ...ofOpenCode].sort((a, b) => a.updatedAt - b.updatedAt)
}

function updatedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
}
