import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { cursorHooksFile, vscodeHooksFile } from '../../integrations/hosts/folders.ts'
import type { HookEvent } from './event.ts'

/**
 * Detects which host is running the hook. Cursor and VS Code can run Claude Code's hooks; Claude Code itself sends no
 * timestamp. Undefined if the detected host has its own Asknown hooks, which already handle the event.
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
