const USAGE = { input_tokens: 10, output_tokens: 10, total_tokens: 20 }

export const openaiResponses = {
  path: '/responses',
  events: (reply) => [
    { type: 'response.created', response: { id: `resp_${reply.id}` } },
    { type: 'response.output_item.done', output_index: 0, item: itemOf(reply) },
    { type: 'response.completed', response: { id: `resp_${reply.id}`, usage: USAGE } },
  ],
}

function itemOf({ id, text, call }) {
  if (!call) {
    const content = [{ type: 'output_text', text }]
    return { type: 'message', id: `msg_${id}`, role: 'assistant', content }
  }
  const { name, namespace, input } = call
  const named = { call_id: `call_${id}`, name, namespace }
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...named, input }
    : { type: 'function_call', ...named, arguments: JSON.stringify(input) }
}
