import {
  generateText,
  simulateReadableStream,
  stepCountIs,
  streamText,
  tool,
  wrapLanguageModel,
} from 'ai'
import { MockLanguageModelV4 } from 'ai/test'
import * as z from 'zod'
import { memoryMiddleware } from '../../../src/ai-sdk.ts'
import { FORECAST, joined, oneFor, PIECES, REPLY } from './script.ts'

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } }

export function modelOf(script) {
  const answer = (prompt) => {
    const next = script.next(prompt)
    const call = next && {
      type: 'tool-call',
      toolCallId: next.id,
      toolName: next.name,
      input: JSON.stringify(next.input),
    }
    return { call, end: { usage, finishReason: { unified: call ? 'tool-calls' : 'stop' } } }
  }
  const streamed = [
    { type: 'text-start', id: 'reply' },
    ...PIECES.map((delta) => ({ type: 'text-delta', id: 'reply', delta })),
    { type: 'text-end', id: 'reply' },
  ]
  return new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      const { call, end } = answer(prompt)
      return { ...end, content: [call ?? { type: 'text', text: REPLY }], warnings: [] }
    },
    async doStream({ prompt }) {
      const { call, end } = answer(prompt)
      const chunks = [...(call ? [call] : streamed), { type: 'finish', ...end }]
      return { stream: simulateReadableStream({ chunks }) }
    },
  })
}

export function start(script, memoryOf, options) {
  const middleware = memoryMiddleware(({ user }) => memoryOf(user), options)
  const model = wrapLanguageModel({ model: modelOf(script), middleware })
  const tools = { weather: tool({ inputSchema: z.object({}), execute: () => FORECAST }) }
  const historyOf = oneFor(() => [])
  return async ({ user, thread, text, stream }) => {
    const messages = historyOf(thread)
    messages.push({ role: 'user', content: text })
    const call = {
      ...{ model, tools, messages, instructions: 'Be brief.', stopWhen: stepCountIs(5) },
      providerOptions: { asknown: { user, thread } },
    }
    const result = stream ? streamText(call) : await generateText(call)
    const reply = stream ? await joined(result.textStream) : result.text
    messages.push(...(await result.responseMessages))
    return reply
  }
}
