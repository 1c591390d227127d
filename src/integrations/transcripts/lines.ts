import type { Deed } from '../../model/coding/step.ts'
import { parseJson } from '../../model/text/json-text.ts'
import { saidBy } from './said.ts'
import { deedsOfCall, fieldsOf, listOf, textOf } from './tool-calls.ts'

type Line = ReturnType<typeof fieldsOf>

/** Flags on lines that Claude Code generated itself, or that belong to a subagent, whose "user" is another agent. */
const NOT_SAID = [
  'isMeta',
  'isSidechain',
  'isCompactSummary',
  'isVisibleInTranscriptOnly',
  'isApiErrorMessage',
]

/** The messages and tool calls in a transcript line. The line's shape identifies the host that wrote it. */
export function deedsOfLine(line: Line): Deed[] {
  if ('payload' in line) return ofCodex(fieldsOf(line.payload))
  if ('message' in line || 'attachment' in line) return ofClaudeCode(line)
  if ('data' in line) return ofVsCode(line.type, fieldsOf(line.data))
  return ofGemini(line)
}

/** Cursor writes such lines too, with `role` for `type`. */
function ofClaudeCode(line: Line): Deed[] {
  const { content, model } = fieldsOf(line.message)
  if (NOT_SAID.some((flag) => line[flag] === true) || model === '<synthetic>') return []
  const { type: attached, prompt, commandMode = 'prompt', isMeta } = fieldsOf(line.attachment)
  // What the user types while the agent works.
  if (attached === 'queued_command')
    return commandMode === 'prompt' && !isMeta ? saidBy('user', prompt) : []
  const speaker = line.type ?? line.role
  if (speaker === 'user') return saidBy(speaker, content)
  if (speaker !== 'assistant') return []
  const calls = listOf(content)
    .map(fieldsOf)
    .filter(({ type }) => type === 'tool_use')
  return [
    ...saidBy(speaker, content),
    ...calls.flatMap(({ name, input }) => deedsOfCall(name, input)),
  ]
}

/** Codex logs each message twice: as model input, and as an event. */
function ofCodex(payload: Line): Deed[] {
  const { type, role, name } = payload
  const item = fieldsOf(payload.item)
  if (type === 'message' && (role === 'user' || role === 'assistant'))
    return saidBy(role, payload.content)
  if (type === 'user_message' || item.type === 'UserMessage')
    return saidBy('user', payload.message ?? item.content)
  if (type === 'agent_message' || item.type === 'AgentMessage')
    return saidBy('assistant', payload.message ?? item.content)
  if (item.type === 'FileChange') return [{ edited: Object.keys(fieldsOf(item.changes)) }]
  return deedsOfCall(name, payload.input ?? parsed(textOf(payload.arguments)))
}

function ofGemini({ type, content, toolCalls }: Line): Deed[] {
  if (type === 'user') return saidBy(type, content)
  if (type !== 'gemini') return []
  const calls = listOf(toolCalls).map(fieldsOf)
  return [
    ...saidBy('assistant', content),
    ...calls.flatMap(({ name, args }) => deedsOfCall(name, args)),
  ]
}

function ofVsCode(type: unknown, data: Line): Deed[] {
  if (type === 'user.message') return saidBy('user', data.content)
  if (type === 'assistant.message') return saidBy('assistant', data.content)
  return type === 'tool.execution_start' ? deedsOfCall(data.toolName, data.arguments) : []
}

/** A transcript is written while it is read, so a line may be cut short. */
export function parsed(json: string | undefined): Line {
  return fieldsOf(parseJson(json ?? ''))
}
