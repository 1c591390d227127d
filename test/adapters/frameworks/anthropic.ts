import Anthropic from '@anthropic-ai/sdk'
import { REPLY } from './script.ts'

/** The real client, whose requests a script answers. */
export function modelOf(script) {
  const fetch = async (_url, { body }) => {
    const { messages, stream } = JSON.parse(body)
    const call = script.next(messages)
    const block = call ? { type: 'tool_use', ...call } : { type: 'text', text: REPLY }
    const stop_reason = call ? 'tool_use' : 'end_turn'
    const message = { id: 'reply', type: 'message', role: 'assistant', usage: { output_tokens: 1 } }
    if (!stream) return Response.json({ ...message, content: [block], stop_reason })
    const events = [
      { type: 'message_start', message: { ...message, content: [] } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
      { type: 'message_stop' },
    ]
    return new Response(
      events.map((one) => `event: ${one.type}\ndata: ${JSON.stringify(one)}\n\n`).join(''),
    )
  }
  return new Anthropic({ apiKey: 'none', baseURL: 'http://127.0.0.1', fetch })
}
