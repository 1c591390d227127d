const USAGE = { input_tokens: 10, output_tokens: 10 }

export const anthropicMessages = {
  path: '/v1/messages',
  events({ id, text, call }) {
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted' }
    const block = call
      ? { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} }
      : { type: 'text', text: '' }
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text }
    const ending = { stop_reason: call ? 'tool_use' : 'end_turn' }
    return [
      { type: 'message_start', message: { ...message, content: [], usage: USAGE } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: ending, usage: USAGE },
      { type: 'message_stop' },
    ]
  },
}
