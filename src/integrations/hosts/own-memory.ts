import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { claudeFolder, entriesOf, geminiFolder } from './folders.ts'

/** Where Claude Code keeps the transcripts and the notes of a working tree. */
export function claudeProjectFolder(root: string): string {
  return join(claudeFolder(), 'projects', root.replace(/[^a-zA-Z0-9]/g, '-'))
}

export function geminiProjectFolders(root: string): string[] {
  return entriesOf(join(geminiFolder(), 'tmp')).filter(
    (folder) => existsSync(`${folder}/`) && textAt(join(folder, '.project_root')).trim() === root,
  )
}

/** The folders in which hosts keep their own notes on a working tree. */
export function memoryFoldersOf(root: string): string[] {
  return [claudeProjectFolder(root), ...geminiProjectFolders(root)].map((folder) =>
    join(folder, 'memory'),
  )
}

/** The refs of the instruction files that a host loads by itself, so that hooks do not repeat their content. */
export function loadedBy(host: string, root: string): string[] {
  const has = (name: string): boolean => existsSync(join(root, name))
  const indexOf = (folder: string): string => join(folder, 'memory', 'MEMORY.md')
  if (host === 'gemini-cli')
    return [
      'GEMINI.md',
      ...includedIn(root, 'GEMINI.md'),
      ...geminiProjectFolders(root).map(indexOf),
    ]
  if (host === 'claude-code') {
    const own = ['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md']
    const others = own.some(has) ? includedIn(root, 'CLAUDE.md') : ['AGENTS.md']
    return [...own, ...others, indexOf(claudeProjectFolder(root))]
  }
  if (host === 'opencode' && !has('AGENTS.md')) return ['CLAUDE.md']
  return ['AGENTS.md', ...(host === 'vscode' ? ['.github/copilot-instructions.md'] : [])]
}

const MOST_INCLUDED = 20

/** The files that an instruction file includes with `@`, plus `AGENTS.md` if the file links to it. */
function includedIn(root: string, name: string): string[] {
  const path = join(root, name)
  const named = [...textAt(path).matchAll(/(?<!\S)@(?:\.\/)?(\S{1,200}\.md)\b/g)].map(
    ([, file = '']) => file,
  )
  const isLink = existsSync(path) && realpathSync(path).endsWith('AGENTS.md')
  return [...named.slice(0, MOST_INCLUDED), ...(isLink ? ['AGENTS.md'] : [])]
}

function textAt(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : ''
}
