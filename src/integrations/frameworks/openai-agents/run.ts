import { type CallModelInputFilter, type RunContext, type Tool, tool } from '@openai/agents'
import { Chat, type ChatOptions } from '../chat.ts'
import type { MemorySource } from '../link.ts'
import { type MemoryTool, memoryToolsFor, type ToolOptions } from '../tools.ts'
import { contextOf } from './session.ts'

/**
 * A `callModelInputFilter` that adds what is recalled to the instructions. A function in place of a
 * handle is given the run's context.
 */
export function recallFilter<Context = unknown>(
  memory: MemorySource<Context>,
  options?: Omit<ChatOptions<Context>, 'capture'>,
): CallModelInputFilter {
  const chat = new Chat(memory, options)
  return async ({ modelData, context }) => {
    const recalled = await chat.recall(context as Context, modelData.input)
    if (recalled === '') return modelData
    const instructions = [modelData.instructions, recalled].filter(Boolean).join('\n\n')
    return { ...modelData, instructions }
  }
}

/** The tools `recall`, `remember` and `forget`. A function in place of a handle is given the run's context. */
export function memoryTools<Context = unknown>(
  memory: MemorySource<Context>,
  options?: ToolOptions,
): Tool<Context>[] {
  const { recall, remember, forget } = memoryToolsFor(memory, options)
  const toTool = <Input>(name: string, { description, input, run }: MemoryTool<Input, Context>) =>
    tool({
      name,
      description,
      parameters: input,
      execute: (given, context?: RunContext<Context>) => run(given as Input, contextOf(context)),
    })
  return [toTool('recall', recall), toTool('remember', remember), toTool('forget', forget)]
}
