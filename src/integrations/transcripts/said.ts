import type { Said } from '../../model/coding/step.ts'
import { withoutFrames } from '../../model/prompt/frame-marks.ts'
import { fieldsOf, textOf } from './tool-calls.ts'

/** What hosts, hooks and other agents put into a user's message. */
const NOT_TYPED = [
  'system-reminder',
  'command-(?:name|message|args|contents)',
  'local-command-[a-z]+',
  'bash-(?:input|stdout|stderr)',
  'ide_[a-z_]+',
  'task-notification',
  'teammate-message',
  '[a-z-]+-hook',
  '(?:hook|session|environment)_context',
  'user_(?:instructions|shell_command)',
  'turn_aborted',
  'subagent_notification',
  'skill',
]

/** Matches only complete elements, so that a tag that the user merely mentions is kept. */
const INJECTED = new RegExp(
  `<(${NOT_TYPED.join('|')})(?: [^<>]*)?>(?:(?!<\\1>)[\\s\\S])*?</\\1>`,
  'g',
)

const NOTICE =
  /^(?:\[Request interrupted by user|This session is being continued from a previous conversation|# AGENTS\.md instructions)/

/** The text that the user actually typed, without what the host injected into their message. */
export function typedIn(text: string): string {
  const rest = withoutFrames(text.replace(INJECTED, ''))
    .replace(/<\/?user_query>/g, '')
    .trim()
  return NOTICE.test(rest) ? '' : rest
}

/** Builds a message from a string or content blocks. Thinking, tool calls, results and images are ignored. */
export function saidBy(speaker: Said['speaker'], content: unknown): Said[] {
  const texts = [content].flat().flatMap((block) => {
    const { type = 'text', text, thought, synthetic } = fieldsOf(block)
    const isSaid = /^(?:input_|output_)?text$/i.test(textOf(type) ?? '') && !thought && !synthetic
    return textOf(block) ?? ((isSaid && textOf(text)) || [])
  })
  const own = texts
    .map((text) => (speaker === 'user' ? typedIn(text) : withoutFrames(text).trim()))
    .filter(Boolean)
  return own.length > 0 ? [{ speaker, text: own.join('\n\n') }] : []
}
