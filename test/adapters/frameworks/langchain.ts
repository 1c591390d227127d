import { BaseChatModel } from '@langchain/core/language_models/chat_models'
import { AIMessage, AIMessageChunk } from '@langchain/core/messages'
import { ChatGenerationChunk } from '@langchain/core/outputs'
import { MemorySaver } from '@langchain/langgraph'
import { createAgent, tool } from 'langchain'
import * as z from 'zod'
import { memoryMiddleware } from '../../../src/langgraph.ts'
import { FORECAST, joined, PIECES, REPLY } from './script.ts'

export function modelOf(script) {
  const callsFor = (messages) => {
    const call = script.next(messages.map(({ type, content }) => ({ type, content })))
    return call && [{ id: call.id, name: call.name, args: call.input }]
  }
  return new (class extends BaseChatModel {
    _llmType() {
      return 'scripted'
    }
    bindTools = () => this
    async _generate(messages) {
      const tool_calls = callsFor(messages)
      const text = tool_calls ? '' : REPLY
      return { generations: [{ text, message: new AIMessage({ content: text, tool_calls }) }] }
    }
    async *_streamResponseChunks(messages, _options, run) {
      const tool_calls = callsFor(messages)
      for (const text of tool_calls ? [''] : PIECES) {
        const message = new AIMessageChunk({ content: text, tool_calls })
        const chunk = new ChatGenerationChunk({ text, message })
        yield chunk
        await run?.handleLLMNewToken(text, undefined, undefined, undefined, undefined, { chunk })
      }
    }
  })({})
}

export function start(script, memoryOf, options) {
  const agent = createAgent({
    model: modelOf(script),
    systemPrompt: 'Be brief.',
    tools: [tool(() => FORECAST, { name: 'weather', description: '', schema: z.object({}) })],
    contextSchema: z.object({ user: z.string().optional() }),
    checkpointer: new MemorySaver(),
    middleware: [memoryMiddleware(({ context }) => memoryOf(context.user), options)],
  })
  return async ({ user, thread, text, stream }) => {
    const input = { messages: [{ role: 'user', content: text }] }
    const config = { context: { user }, configurable: { thread_id: thread } }
    if (!stream) return (await agent.invoke(input, config)).messages.at(-1).text
    const pieces = await agent.stream(input, { ...config, streamMode: 'messages' })
    return joined(pieces, ([message]) => (message.type === 'ai' ? message.text : ''))
  }
}
