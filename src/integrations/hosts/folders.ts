import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The folder that a variable names, or else this one in the user's home. */
export function folderIn(variable: string, ...fallback: string[]): string {
  return resolve(process.env[variable] || join(homedir(), ...fallback))
}

export const claudeFolder = (): string => folderIn('CLAUDE_CONFIG_DIR', '.claude')
export const codexFolder = (): string => folderIn('CODEX_HOME', '.codex')
export const geminiFolder = (): string => join(folderIn('GEMINI_CLI_HOME'), '.gemini')

export const cursorHooksFile = (base: string): string => join(base, '.cursor', 'hooks.json')
export const vscodeHooksFile = (root: string): string =>
  join(root, '.github', 'hooks', 'asknown.json')

export function applicationsFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support')
  if (process.platform === 'win32') return folderIn('APPDATA', 'AppData', 'Roaming')
  return folderIn('XDG_CONFIG_HOME', '.config')
}

/** The sorted paths of a folder's entries. Empty if the folder is missing. */
export function entriesOf(folder: string, { recursive = false } = {}): string[] {
  const isFolder = existsSync(`${folder}/`)
  return isFolder
    ? readdirSync(folder, { recursive, encoding: 'utf8' })
        .map((name) => join(folder, name))
        .sort()
    : []
}
