import { isFingerprint } from '../copies/fingerprint.ts'
import { isOmission, type Omission } from './omissions.ts'

// No schema library is used here, since a remote client reads messages before it sends them.

/** A chat message in any of the common formats. A plain string is a user message. */
export type Message = string | object

export type MessageRole = 'user' | 'assistant' | 'tool' | 'system'

/** The format to which all messages are normalised. It is itself a valid `Message`. */
export interface PlainMessage {
  role: MessageRole
  /** Text and tool results. Images, thinking and tool calls are left out. */
  content: { type: 'text' | 'tool_result'; text: string }[]
  name?: string
  id?: string
  createdAt?: unknown
  /** Fingerprints of the tool results that were left out, so that copies of their text can be recognised. */
  fingerprints?: string[]
  /** Why all or some of its content is missing. */
  leftOut?: Omission
}

const ROLES: Readonly<Record<MessageRole, readonly string[]>> = {
  user: ['user', 'human'],
  assistant: ['assistant', 'ai', 'model', 'bot', 'gpt', 'chatbot', 'agent'],
  tool: ['tool', 'function', 'ipython', 'observation'],
  system: ['system', 'developer', 'memory', 'remove'],
}

/** Items of the Responses API that have a type and no role. */
const TOOL_OUTPUT = /_(?:output|result)$/
const OTHER_ITEM = /_call$|^(?:reasoning|item_reference|compaction|mcp_\w+)$/

/** The types of the parts of a tool's result, and of the AI SDK's wrapper around one. */
const PART =
  /^(?:input_|output_)?(?:text|image|audio|file|media|document|resource)(?:[-_]\w+)*$|tool[-_]result$/
const WRAPPER = /^(?:(?:error-)?(?:text|json)|content)$/

const TEXT_PARTS = ['text', 'input_text', 'output_text', 'refusal', 'audio', 'input_audio']
export const TIME_FIELDS = ['createdAt', 'created_at', 'timestamp', 'observedAt', 'create_time']

type Fields = Record<string, unknown>

const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {}
const stringOr = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() !== '' ? value : undefined

/** A message that cannot be parsed is returned with no content, and with the cause in `leftOut`. */
export function toPlainMessage(given: unknown): PlainMessage {
  try {
    return plainOf(given)
  } catch {
    return unreadable('json')
  }
}

function unreadable(leftOut: Omission): PlainMessage {
  return { role: 'system', content: [], leftOut }
}

function plainOf(given: unknown): PlainMessage {
  const message = unwrapped(given)
  const role = roleOf(message)
  if (!role) return unreadable('role')
  const body = message.content ?? message.parts ?? message.text ?? message.value ?? message.output
  const isEmptyByDesign = 'content' in message || 'tool_calls' in message || role !== 'user'
  if (body === undefined && !isEmptyByDesign) return unreadable('content')
  const parts = role === 'tool' ? resultsIn(body) : [body].flat().flatMap(partsIn)
  const [name, id] = [stringOr(message.name), stringOr(message.id)]
  const createdAt = TIME_FIELDS.map(
    (field) => message[field] ?? fieldsOf(message.metadata)[field],
  ).find(Boolean)
  return {
    role,
    content: role === 'system' ? [] : parts,
    ...(name && { name }),
    ...(id && { id }),
    ...(createdAt !== undefined && { createdAt }),
    ...(Array.isArray(message.fingerprints) && {
      fingerprints: message.fingerprints.filter(isFingerprint),
    }),
    ...(isOmission(message.leftOut) && { leftOut: message.leftOut }),
  }
}

/** Unwraps LangChain's formats: a [role, content] pair, a class instance, and two serialised forms. */
function unwrapped(given: unknown): Fields {
  if (typeof given === 'string') return { role: 'user', content: given }
  if (Array.isArray(given)) return { role: given[0], content: given[1] }
  const message = fieldsOf(given)
  const { kwargs, data, id, type, _getType } = message
  if (kwargs && Array.isArray(id))
    return { role: String(id.at(-1)).replace(/Message(?:Chunk)?$/, ''), ...fieldsOf(kwargs) }
  if (data && !('role' in message)) return { ...fieldsOf(data), type }
  return typeof _getType === 'function' ? { ...message, type: _getType.call(message) } : message
}

function roleOf(message: Fields): MessageRole | undefined {
  const word = String(message.role ?? message.from ?? message.type).toLowerCase()
  // LangChain sends a model's summary of the conversation as a user message.
  if (fieldsOf(message.additional_kwargs).lc_source === 'summarization') return 'system'
  if (TOOL_OUTPUT.test(word)) return 'tool'
  if (OTHER_ITEM.test(word)) return 'system'
  return (Object.keys(ROLES) as MessageRole[]).find((role) => ROLES[role].includes(word.trim()))
}

function partsIn(given: unknown): PlainMessage['content'] {
  const part = fieldsOf(given)
  const type = String(part.type ?? 'text')
  const wrapped = part.functionResponse ?? part.toolResult
  if (wrapped) return resultsIn(fieldsOf(wrapped).response ?? fieldsOf(wrapped).content)
  if (/tool[-_]result$/.test(type) || (/^(?:tool-|dynamic-tool)/.test(type) && 'output' in part))
    return resultsIn(part.output ?? part.result ?? part.content ?? part.text)
  const text = stringOr(given) ?? stringOr(part.text ?? part.refusal ?? part.transcript)
  return text && TEXT_PARTS.includes(type) && !part.thought ? [{ type: 'text', text }] : []
}

/** Tells a content part from plain data, which may also have a `type` or a `text` field. */
function isPart(given: unknown): boolean {
  const fields = fieldsOf(given)
  return (
    typeof given === 'string' ||
    PART.test(String(fields.type)) ||
    Object.keys(fields).join() === 'text'
  )
}

/** A tool's result is text, a list of parts, or any JSON. */
function resultsIn(given: unknown): PlainMessage['content'] {
  const { type, value } = fieldsOf(given)
  const result = WRAPPER.test(String(type)) && value !== undefined ? value : given
  const list = [result ?? []].flat()
  const texts = list.every(isPart)
    ? list.flatMap(partsIn).map(({ text }) => text)
    : [JSON.stringify(result)]
  return texts.length > 0 ? [{ type: 'tool_result', text: texts.join('\n\n') }] : []
}
