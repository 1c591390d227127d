import type { JsonObject } from './config/settings.ts'

/** How a host's settings name its hooks. */
export interface HookDialect {
  /** By event, its timeout in the host's own unit, and for an event of tools their matcher. */
  events: Record<string, { timeout: number; matcher?: string }>
  /** Its handlers stand in a list of their own, and not in groups. */
  isFlat?: true
  /** What else the file must say. */
  top?: JsonObject
  /** On Windows it runs a hook in PowerShell: from this field, or else not at all if it has `args`. */
  onWindows: 'args' | 'command' | 'commandWindows' | 'windows'
  /** The matcher that the first release wrote. `connect` widens it, and leaves any other alone. */
  firstMatcher?: string
}

const START = { timeout: 10 }
const QUICK = { timeout: 5 }

/** Codex allows no more. */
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

/** It takes no context before a tool, and has no event for a subagent. */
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

/** It ignores matchers. */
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
