type Environment = Readonly<Record<string, string | undefined>>

/** Terminal agents are checked before editors' agents, since they may run inside an editor. */
const SIGNS: Record<string, (env: Environment) => unknown> = {
  // Claude Code's editor extensions set CLAUDECODE in the user's own terminals too.
  'claude-code': (env) => env.CLAUDE_CODE_CHILD_SESSION || (env.CLAUDECODE && !isInEditor(env)),
  codex: (env) => env.CODEX_THREAD_ID || env.CODEX_SANDBOX,
  'gemini-cli': (env) => env.GEMINI_CLI,
  // OpenCode also sets OPENCODE in its terminal pane, where the user types.
  opencode: (env) => env.OPENCODE_SESSION_ID || (env.OPENCODE && !env.OPENCODE_TERMINAL),
  cursor: (env) => env.CURSOR_AGENT,
  vscode: (env) => env.COPILOT_AGENT,
}

/**
 * Detects the host whose agent is running this process, from the variables that hosts set. Any process
 * can unset them, so this is for attribution and is not a security boundary.
 */
export function surroundingHost(env: Environment): string | undefined {
  return Object.entries(SIGNS).find(([, isSet]) => isSet(env))?.[0]
}

function isInEditor(env: Environment): boolean {
  return Boolean(
    env.TERM_PROGRAM === 'vscode' ||
      env.TERMINAL_EMULATOR?.startsWith('JetBrains') ||
      env.CLAUDE_CODE_SSE_PORT,
  )
}
