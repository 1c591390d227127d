import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { cursorHooksFile, vscodeHooksFile } from '../../integrations/hosts/folders.ts'
import type { HookEvent } from './event.ts'

/**
 * The host that runs a hook. Cursor and VS Code can run those of Claude Code, which sends no time with
 * an event. Undefined if that host has hooks of its own, which answer the event already.
 */
export function hostOf(
  event: HookEvent,
  named: string,
  root: string | undefined,
): string | undefined {
  if (named !== 'claude-code') return named
  const folders = [homedir(), ...(root === undefined ? [] : [root])]
  if (event.isCursor) return folders.map(cursorHooksFile).some(hasHook) ? undefined : 'cursor'
  if (
    event.timestamp === undefined ||
    process.env.CLAUDE_CODE_SESSION_ID === (event.session_id ?? '')
  )
    return named
  return folders.map(vscodeHooksFile).some(hasHook) ? undefined : 'vscode'
}

function hasHook(file: string): boolean {
  return existsSync(file) && readFileSync(file, 'utf8').includes('hook --actor')
}
