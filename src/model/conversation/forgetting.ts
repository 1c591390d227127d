import { echoesFrame } from '../prompt/frame-marks.ts'
import type { PlainMessage } from './messages.ts'
import { toStorable, wordsOf } from './storable.ts'

/** With these words the `forget` tool says that it has done so. */
export const FORGOTTEN = 'It is forgotten.'

/**
 * What `capture` keeps of a conversation. A request to forget, and the reply to that, name the very
 * thing that is to go. So of an exchange in which the tool was used, nothing is kept.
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

/** A stored text is quoted, so it cannot put the words at the start of a line. */
function confirmsForgetting({ content }: PlainMessage): boolean {
  return content.some(
    ({ type, text }) =>
      type === 'tool_result' &&
      echoesFrame(text) &&
      ['\n\n', '\\n\\n'].some((gap) => text.includes(gap + FORGOTTEN)),
  )
}
