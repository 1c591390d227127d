import type { AgentMiddleware, Runtime } from 'langchain'
import { Chat, type ChatOptions } from '../chat.ts'
import type { MemorySource } from '../link.ts'

/**
 * Middleware for `createAgent`, which recalls before each call of the model and captures after it.
 * A function in place of a handle is given the run's `runtime`.
 *
 * @example
 * createAgent({ model, middleware: [memoryMiddleware(({ context }) => memoryOf(context.user))] })
 */
export function memoryMiddleware<Context = Record<string, unknown>>(
  memory: MemorySource<Runtime<Context>>,
  options?: ChatOptions<Runtime<Context>>,
): AgentMiddleware {
  const chat = new Chat(memory, options)
  return {
    name: 'asknown',
    async wrapModelCall(request, handler) {
      const runtime = request.runtime as Runtime<Context>
      const { messages, systemMessage } = request
      const recalled = await chat.recall(runtime, messages)
      const reply = await handler(
        recalled ? { ...request, systemMessage: systemMessage.concat(`\n\n${recalled}`) } : request,
      )
      // With a `responseFormat`, the reply is not a message, despite its type.
      const said = 'messages' in reply ? (reply.messages as object[]).slice(-1) : [reply]
      await chat.captureReply(runtime, [...messages, ...said], runtime.configurable?.thread_id)
      return reply
    },
    // A tool with `returnDirect` ends the run, and no call of the model follows it.
    async afterAgent({ messages }, runtime) {
      if (messages.at(-1)?.type === 'tool')
        await chat.capture(runtime as Runtime<Context>, messages, runtime.configurable?.thread_id)
    },
  }
}
