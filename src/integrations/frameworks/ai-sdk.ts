import type { LanguageModelMiddleware, Tool } from 'ai'
import * as z from 'zod'
import { Chat, type ChatOptions } from './chat.ts'
import type { MemorySource } from './link.ts'
import { type MemoryTool, memoryToolsFor, type ToolOptions } from './tools.ts'

type Call = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0]
type Params = Call['params']

/**
 * Middleware that recalls before each call of the model and captures after it. A function in place
 * of a handle is given the call's `providerOptions.asknown`, whose `thread` names the conversation.
 *
 * @example
 * wrapLanguageModel({ model, middleware: memoryMiddleware(({ user }) => memoryOf(user)) })
 */
export function memoryMiddleware<Context = Record<string, string>>(
  memory: MemorySource<Context>,
  options?: ChatOptions<Context>,
): LanguageModelMiddleware {
  const chat = new Chat(memory, options)

  async function prepare({ prompt, providerOptions = {}, ...rest }: Params) {
    // Remove our options: a gateway is sent every provider's options, and ours identify the user.
    const { asknown: context = {}, ...others } = providerOptions
    const recalled = await chat.recall(context as Context, prompt)
    return {
      params: { ...rest, providerOptions: others, prompt: withSystemText(prompt, recalled) },
      capture: (content: object[]) =>
        chat.captureReply(
          context as Context,
          [...prompt, { role: 'assistant', content }],
          context.thread,
        ),
    }
  }

  return {
    specificationVersion: 'v4',
    async wrapGenerate({ model, params: given }) {
      const { params, capture } = await prepare(given)
      const result = await model.doGenerate(params)
      await capture(joined(result.content))
      return result
    },
    async wrapStream({ model, params: given }) {
      const { params, capture } = await prepare(given)
      const { stream, ...rest } = await model.doStream(params)
      const parts: Part[] = []
      // If the stream fails or is cancelled, capture the user's message but not the partial reply.
      const endings = {
        flush: () => capture(parts.some(({ type }) => type === 'error') ? [] : joined(parts)),
        cancel: () => capture([]),
      }
      const tap: typeof stream = stream.pipeThrough(
        new TransformStream({
          transform(part, controller) {
            parts.push(part)
            controller.enqueue(part)
          },
          ...endings,
        }),
      )
      return { ...rest, stream: tap }
    },
  }
}

/** Some providers accept system messages only at the start. */
function withSystemText(prompt: Params['prompt'], content: string): Params['prompt'] {
  if (content === '') return prompt
  const at = prompt.findIndex(({ role }) => role !== 'system')
  return prompt.toSpliced(at, 0, { role: 'system', content })
}

interface Part {
  type: string
  id?: string
  text?: string
  delta?: string
}

/** The content of a reply as the next prompt will have it, with each streamed text in one piece. */
function joined(parts: readonly Part[]): Part[] {
  const content = new Map<unknown, Part>()
  for (const part of parts) {
    const { type, id, delta } = part
    if (type === 'text' || type === 'tool-result') content.set(part, part)
    if (type === 'text-delta')
      content.set(id, { type: 'text', text: (content.get(id)?.text ?? '') + delta })
  }
  return [...content.values()]
}

export type AiTools<Context extends Record<string, unknown>> = {
  recall: Tool<{ query: string }, string, Context>
  remember: Tool<{ text: string }, string, Context>
  forget: Tool<{ subject: string }, string, Context>
}

/**
 * The tools `recall`, `remember` and `forget`. A function in place of a handle is given the tool's entry in
 * `toolsContext`.
 */
export function memoryTools<Context extends Record<string, unknown> = Record<string, string>>(
  memory: MemorySource<Context>,
  options?: ToolOptions,
): AiTools<Context> {
  const { recall, remember, forget } = memoryToolsFor(memory, options)
  const toTool = <Input>({ description, input, run }: MemoryTool<Input, Context>) =>
    ({
      description,
      inputSchema: input,
      contextSchema: z.custom<Context>(),
      execute: (given: Input, { context }: { context: Context }) => run(given, context),
    }) as Tool<Input, string, Context>
  return { recall: toTool(recall), remember: toTool(remember), forget: toTool(forget) }
}
