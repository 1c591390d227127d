import * as z from 'zod'
import type { Handle } from '../../core/handle/handle.ts'
import type { RecallOptions } from '../../core/recall/recall.ts'
import { FORGOTTEN } from '../../model/conversation/forgetting.ts'
import { frame } from '../../model/prompt/frame.ts'
import { waits } from '../../model/standing/standing.ts'
import {
  AdapterLink,
  type AdapterOptions,
  type AdapterStep,
  type MemorySource,
  OUTAGE,
} from './link.ts'
import type { RemovalOptions } from './removal.ts'
import { removalIn } from './removal.ts'

export interface ToolOptions extends AdapterOptions, RemovalOptions {
  /** The options of each `recall`. */
  recall?: RecallOptions | undefined
}

export interface MemoryTool<Input, Context> {
  description: string
  input: z.ZodObject & z.ZodType<Input>
  run(input: Input, context: Context): Promise<string>
}

export interface MemoryTools<Context> {
  recall: MemoryTool<{ query: string }, Context>
  remember: MemoryTool<{ text: string }, Context>
  forget: MemoryTool<{ subject: string }, Context>
}

/**
 * The tools for a model. Their only inputs are text, never ids or scopes. Each reply is framed, so
 * that it is not captured as a tool result.
 */
export function memoryToolsFor<Context>(
  source: MemorySource<Context>,
  options: ToolOptions = {},
): MemoryTools<Context> {
  const link = new AdapterLink(source, options)
  const removal = removalIn(options)
  const reply = async (
    step: AdapterStep,
    context: Context,
    work: (memory: Handle) => Promise<string>,
  ) => (await link.use(step, context, work)) ?? frame([OUTAGE])

  return {
    recall: {
      description:
        'Search what you remember of this user from earlier conversations. ' +
        'Use the names and terms that a memory would contain.',
      input: z.object({ query: z.string().describe('A question or keywords.') }),
      run: ({ query }, context) =>
        reply('recall', context, async (memory) => {
          const { text } = await memory.recall(query, options.recall)
          return text || frame(['None matches.'])
        }),
    },
    remember: {
      description: 'Save one statement that will matter in a later conversation.',
      input: z.object({ text: z.string().describe('Clear to a reader with no other context.') }),
      run: ({ text }, context) =>
        reply('write', context, async (memory) => {
          // The origin is `agent` even through an owner's handle, since the model wrote the text.
          const { id, standing, queued } = await memory.remember({ text, origin: 'agent' })
          return frame([`[${id}] ${waits(standing) && !queued ? 'waits for review' : 'is saved'}.`])
        }),
    },
    forget: {
      description:
        'Forget what this user has said on a subject, with the replies and facts that came of it. ' +
        'Use it only when the user asks you to.',
      input: z.object({
        subject: z
          .string()
          .describe('A few of the words that they used for it, such as "diabetes".'),
      }),
      run: ({ subject }, context) =>
        reply('write', context, async (memory) => {
          const { retracted, waiting } = await memory.disregard(subject)
          // A legal hold may forbid the erasure. That is reported to `onError`, and the retraction stays.
          if (removal === 'erase' && retracted > 0)
            await link.attempt('write', context, () => memory.forget({ subject }))
          if (waiting > 0)
            return frame([
              'Some of it is on record, and goes only after a review. Tell the user so.',
            ])
          if (retracted === 0)
            return frame([
              'Nothing matches. If you were shown a memory of it, try a word from that.',
            ])
          return frame([`${FORGOTTEN} Confirm that, and do not repeat it.`])
        }),
    },
  }
}
