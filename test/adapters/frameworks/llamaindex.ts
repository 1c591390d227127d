import { agent, agentStreamEvent } from '@llamaindex/workflow'
import { ToolCallLLM, tool } from 'llamaindex'
import { AsknownMemory } from '../../../src/llamaindex.ts'
import { FORECAST, joined, oneFor, PIECES } from './script.ts'

export function modelOf(script, contextWindow = 100_000) {
  return new (class extends ToolCallLLM {
    supportToolCall = true
    metadata = { model: 'scripted', contextWindow }
    async *chat({ messages }) {
      const call = script.next(messages)
      if (call) yield { delta: '', options: { toolCall: [call] } }
      else yield* PIECES.map((delta) => ({ delta }))
    }
  })()
}

export function start(script, memoryOf, options) {
  const parameters = { type: 'object', properties: {} }
  const tools = [tool({ name: 'weather', description: '', parameters, execute: () => FORECAST })]
  const conversationOf = oneFor((user) => new AsknownMemory(memoryOf(user), options))
  return async ({ user, thread, text, stream }) => {
    const memory = conversationOf(user, thread)
    const helper = agent({ llm: modelOf(script), systemPrompt: 'Be brief.', tools, memory })
    const reply = stream
      ? await joined(helper.runStream(text), (event) =>
          agentStreamEvent.include(event) ? event.data.delta : '',
        )
      : (await helper.run(text)).data.result
    await memory.saved()
    return reply
  }
}
