import * as z from 'zod'
import { typedIn } from '../../integrations/transcripts/said.ts'

/** Hosts differ, and add fields. A field with an unexpected type is treated as absent. */
const text = z.string().optional().catch(undefined)

const given = z.object({
  hook_event_name: z.string(),
  session_id: text,
  /** Set inside a subagent, which has a context of its own. */
  agent_id: text,
  cwd: text,
  transcript_path: text,
  source: text,
  prompt: text,
  last_assistant_message: text,
  tool_name: text,
  tool_input: z.unknown().optional(),
  tool_response: z.unknown().optional(),

  // Gemini CLI's and VS Code's
  prompt_response: text,
  timestamp: text,
  // Cursor's
  cursor_version: text,
  conversation_id: text,
  workspace_roots: z.array(z.string()).optional().catch(undefined),
  tool_output: z.unknown().optional(),
  file_path: text,
  text,
})

/**
 * Maps Gemini CLI's and Cursor's event names to Claude Code's. `Edited` is our own name, for an event
 * that accepts no output.
 */
const NAMES: Readonly<Record<string, string>> = {
  BeforeAgent: 'UserPromptSubmit',
  AfterTool: 'PostToolUse',
  AfterAgent: 'Stop',
  sessionStart: 'SessionStart',
  beforeSubmitPrompt: 'UserPromptSubmit',
  postToolUse: 'PostToolUse',
  afterFileEdit: 'Edited',
  afterAgentResponse: 'Stop',
  stop: 'Stop',
  sessionEnd: 'SessionEnd',
}

/** Any host's event, normalised to Claude Code's format. */
export const hookEvent = given.transform((event) => {
  const { hook_event_name: ownName, prompt, file_path, workspace_roots: [workspace] = [] } = event
  return {
    ...event,
    ownName,
    hook_event_name: (Object.hasOwn(NAMES, ownName) && NAMES[ownName]) || ownName,
    isCursor: event.cursor_version !== undefined || /^[a-z]/.test(ownName),
    session_id: event.conversation_id ?? event.session_id,
    cwd: event.cwd || workspace,
    prompt: prompt && typedIn(prompt),
    last_assistant_message: event.last_assistant_message ?? event.prompt_response ?? event.text,
    tool_name: event.tool_name ?? (file_path && 'Edit'),
    tool_input: event.tool_input ?? { file_path },
    tool_response: event.tool_response ?? event.tool_output,
  }
})
export type HookEvent = z.output<typeof hookEvent>

export interface HookAnswer {
  /** For the model. */
  context: string
  /** For the user. */
  lines: string[]
}

export const NOTHING: HookAnswer = { context: '', lines: [] }

/** An answer in the format of the event's host. Codex rejects unknown fields. */
export function outputOf(
  { ownName, hook_event_name: name, isCursor }: HookEvent,
  { context, lines }: HookAnswer,
): object | undefined {
  // Codex accepts no output at the end of a conversation.
  const systemMessage = name === 'SessionEnd' ? '' : lines.join('\n')
  if (context === '' && systemMessage === '') return undefined
  if (!isCursor)
    return {
      ...(context && {
        hookSpecificOutput: { hookEventName: ownName, additionalContext: context },
      }),
      ...(systemMessage && { systemMessage }),
    }
  // Cursor does not show a hook's messages to the user, so ask its model to relay them.
  const relayed = systemMessage && `Tell the user this, in one line: ${systemMessage}`
  if (name === 'Stop' || name === 'Edited') return undefined
  return {
    ...(name === 'UserPromptSubmit' && { continue: true }),
    additional_context: [context, relayed].filter(Boolean).join('\n'),
  }
}
