import {
  type BaseMemoryService,
  BasePlugin,
  type InvocationContext,
  LOAD_MEMORY,
  type SearchMemoryRequest,
  type SearchMemoryResponse,
  type Session,
} from '@google/adk'
import type { Handle } from '../../core/handle/handle.ts'
import { AsknownError } from '../../model/errors.ts'
import { Chat, type ChatOptions } from './chat.ts'

export interface AdkUser {
  appName: string
  userId: string
}

/**
 * A memory service for ADK. ADK promises to keep users apart, so this takes a function of the user,
 * not a single handle.
 *
 * @example
 * new Runner({ ...rest, memoryService: new AsknownMemoryService(({ userId }) => memoryOf(userId)) })
 */
export class AsknownMemoryService implements BaseMemoryService {
  readonly #chat: Chat<AdkUser>

  constructor(
    memoryOf: (user: AdkUser) => Handle | Promise<Handle>,
    options?: ChatOptions<AdkUser>,
  ) {
    if (typeof memoryOf !== 'function') {
      const remedy = 'With one handle, every user would have the memories of all.'
      throw new AsknownError('INVALID_INPUT', `memory: must be a function of the user. ${remedy}`)
    }
    this.#chat = new Chat(memoryOf, options)
  }

  /** It may be called after every run: only new turns are saved. */
  async addSessionToMemory({ appName, userId, id, events }: Session): Promise<void> {
    const messages = events.flatMap(({ content, partial, author, id, timestamp }) => {
      if (!content?.parts || partial) return []
      const parts = content.parts.filter((part) => part.functionResponse?.name !== LOAD_MEMORY.name)
      return { role: author === 'user' ? 'user' : 'model', parts, id, timestamp }
    })
    await this.#chat.captureAll({ appName, userId }, messages, id)
  }

  /** The bundle is one entry, so that its frame stays whole. */
  async searchMemory({ query, ...user }: SearchMemoryRequest): Promise<SearchMemoryResponse> {
    const text = await this.#chat.recall(user, [query])
    return { memories: text === '' ? [] : [{ content: { parts: [{ text }] } }] }
  }
}

/** Adds the session to the runner's memory after each run, whichever agent answered. ADK does not do this by itself. */
export class CapturePlugin extends BasePlugin {
  constructor() {
    super('asknown')
  }

  override async afterRunCallback(run: { invocationContext: InvocationContext }): Promise<void> {
    const { memoryService, session } = run.invocationContext
    await memoryService?.addSessionToMemory(session)
  }
}
