import { randomUUID } from 'node:crypto'
import { BaseMemoryBlock, Memory, type MemoryMessage } from 'llamaindex'
import pLimit from 'p-limit'
import type { Handle } from '../../core/handle/handle.ts'
import { Chat, type ChatOptions } from './chat.ts'

type Settings = NonNullable<ConstructorParameters<typeof Memory>[1]>

export interface LlamaOptions extends ChatOptions {
  /** The options of LlamaIndex's own `Memory`, such as `tokenLimit` and other `memoryBlocks`. */
  settings?: Pick<Settings, 'tokenLimit' | 'shortTermTokenLimitRatio' | 'memoryBlocks' | 'llm'>
}

/** A memory block. LlamaIndex hands a block only the messages that overflow its short-term memory. */
export class AsknownBlock extends BaseMemoryBlock {
  readonly #chat: Chat<void>
  /** These messages are no longer in the prompt, so they may be recalled. */
  readonly #overflowed = new WeakSet<MemoryMessage>()

  constructor(memory: Handle, options?: ChatOptions) {
    // Blocks with any other priority share a small budget, and a bundle that exceeds it is dropped entirely.
    super({ priority: 0 })
    this.#chat = new Chat(memory, options)
  }

  async get(messages: MemoryMessage[] = []): Promise<MemoryMessage[]> {
    const inPrompt = messages.filter((one) => !this.#overflowed.has(one) || one === messages.at(-1))
    const content = await this.#chat.recall(undefined, inPrompt.map(toMessage))
    return content === '' ? [] : [{ id: randomUUID(), role: 'memory', content }]
  }

  put(messages: MemoryMessage[]): Promise<void> {
    for (const message of messages) this.#overflowed.add(message)
    return this.#chat.captureAll(undefined, messages.map(toMessage))
  }
}

/**
 * One conversation's `Memory`, with an `AsknownBlock` that is handed each message at once.
 *
 * @example
 * agent({ llm, memory: new AsknownMemory(memoryOf(user)) })
 */
export class AsknownMemory extends Memory {
  readonly #chat: Chat<void>
  readonly #inTurn = pLimit(1)
  readonly #failures: unknown[] = []

  constructor(memory: Handle, { settings = {}, ...options }: LlamaOptions = {}) {
    const block = new AsknownBlock(memory, { ...options, capture: false })
    super([], { ...settings, memoryBlocks: [block, ...(settings.memoryBlocks ?? [])] })
    this.#chat = new Chat(memory, options)
  }

  override async add(message: unknown): Promise<void> {
    const added = super.add(message)
    const captured = this.#inTurn(async () => {
      const messages = (await this.get()).map(toMessage)
      // The agent does not await this, so an unhandled rejection would end the process.
      await this.#chat.capture(undefined, messages).catch((error) => this.#failures.push(error))
    })
    await Promise.all([added, captured])
  }

  /** Waits for the captures in progress, and rethrows the first error that `onError` threw for them. */
  async saved(): Promise<void> {
    const failures = await this.#inTurn(() => this.#failures.splice(0))
    if (failures.length > 0) throw failures[0]
  }
}

/** LlamaIndex represents a tool's result as a user message with a `toolResult` option. */
function toMessage({ role, content, options = {} }: Omit<MemoryMessage, 'id'>): object {
  return { role: 'toolResult' in options ? 'tool' : role, content }
}
