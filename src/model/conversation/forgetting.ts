import { echoesFrame } from '../prompt/frame-marks.ts'
import type { PlainMessage } from './messages.ts'
import { toStorable, wordsOf } from './storable.ts'

/** The `forget` tool's confirmation. */
export const FORGOTTEN = 'It is forgotten.'

/**
 * What `capture` keeps of a conversation. A request to forget, and the reply to it, name the very thing that should be
 * forgotten. So nothing is kept of an exchange in which the `forget` tool was used.
 */
export function toStorables(messages: readonly PlainMessage[], tools?: unknown): PlainMessage[] {
  const exchanges: PlainMessage[][] = [[]]
  for (const message of messages) {
    if (message.role === 'user' && wordsOf(message) !== '') exchanges.push([])
    exchanges.at(-1)?.push(message)
  }
  return exchanges.flatMap((exchange) =>
    exchange.some(confirmsForgetting)
      ? exchange.map(({ role }) => ({ role, content: [] }))
      : exchange.map((message) => toStorable(message, tools)),
  )
}

/** Stored text is always quoted, so a memory cannot forge the confirmation at the start of a line. */
function confirmsForgetting({ content }: PlainMessage): boolean {
  return content.some(
    ({ type, text }) =>
      type === 'tool_result' &&
      echoesFrame(text) &&
      ['\n\n', '\\n\\n'].some((gap) => text.includes(gap + FORGOTTEN)),
  )
}
