import type { JsonObject } from './config/settings.ts'

/** How a host's settings file declares hooks. */
export interface HookDialect {
  /** For each event, its timeout in the host's own unit and, for tool events, the matcher for tool names. */
  events: Record<string, { timeout: number; matcher?: string }>
  /** Handlers are listed directly under each event, not in matcher groups. */
  isFlat?: true
  /** Top-level fields that the file requires. */
  top?: JsonObject
  /**
   * On Windows the host runs hooks in PowerShell. This names the field for the PowerShell command;
   * `args` bypasses the shell.
   */
  onWindows: 'args' | 'command' | 'commandWindows' | 'windows'
  /** The matcher that the first release wrote. `connect` widens it, and leaves any other alone. */
  firstMatcher?: string
}

const START = { timeout: 10 }
const QUICK = { timeout: 5 }

/** The longest timeout that Codex allows for this event. */
const END = { timeout: 3 }

const CLAUDE_EDITS = 'Edit|Write|MultiEdit|NotebookEdit'

export const CLAUDE_CODE_HOOKS: HookDialect = {
  events: {
    SessionStart: START,
    SubagentStart: QUICK,
    UserPromptSubmit: QUICK,
    PreToolUse: { ...QUICK, matcher: CLAUDE_EDITS },
    PostToolUse: { ...QUICK, matcher: `Read|${CLAUDE_EDITS}|Bash|WebFetch|WebSearch|mcp__.*` },
    Stop: QUICK,
    SessionEnd: END,
  },
  onWindows: 'args',
  firstMatcher: `Read|${CLAUDE_EDITS}`,
}

export const CODEX_HOOKS: HookDialect = {
  events: {
    ...CLAUDE_CODE_HOOKS.events,
    PreToolUse: { ...QUICK, matcher: 'apply_patch' },
    PostToolUse: { ...QUICK, matcher: 'apply_patch|Bash|mcp__.*' },
  },
  onWindows: 'commandWindows',
  firstMatcher: 'apply_patch',
}

/** Gemini CLI accepts no context before a tool runs, and has no subagent event. */
export const GEMINI_HOOKS: HookDialect = {
  events: {
    SessionStart: { timeout: 10_000 },
    BeforeAgent: { timeout: 5000 },
    AfterTool: {
      timeout: 5000,
      matcher: 'read_file|replace|write_file|run_shell_command|web_fetch|google_web_search|mcp_.*',
    },
    AfterAgent: { timeout: 5000 },
    SessionEnd: { timeout: 3000 },
  },
  onWindows: 'command',
}

export const CURSOR_HOOKS: HookDialect = {
  events: {
    sessionStart: START,
    beforeSubmitPrompt: QUICK,
    postToolUse: QUICK,
    afterFileEdit: QUICK,
    afterAgentResponse: QUICK,
    stop: QUICK,
  },
  isFlat: true,
  top: { version: 1 },
  onWindows: 'command',
}

/** VS Code ignores matchers. */
export const VSCODE_HOOKS: HookDialect = {
  events: {
    SessionStart: START,
    SubagentStart: QUICK,
    UserPromptSubmit: QUICK,
    PostToolUse: QUICK,
    Stop: QUICK,
  },
  isFlat: true,
  onWindows: 'windows',
}
