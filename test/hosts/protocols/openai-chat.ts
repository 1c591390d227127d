const USAGE = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 }

export const openaiChat = {
  path: '/chat/completions',
  events({ id, text, call }) {
    const chunk = (choice) => ({ id, model: 'scripted', choices: [{ index: 0, ...choice }] })
    const said = call ? { tool_calls: [toolCall(id, call)] } : { content: text }
    return [
      chunk({ delta: { role: 'assistant', ...said } }),
      { ...chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }), usage: USAGE },
      '[DONE]',
    ]
  },
}

function toolCall(id, { name, input }) {
  const called = { name, arguments: JSON.stringify(input) }
  return { index: 0, id: `call_${id}`, type: 'function', function: called }
}
