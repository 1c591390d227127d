import { randomUUID } from 'node:crypto'
import type { AgentInputItem, RunContext, RunContextAwareSession } from '@openai/agents'
import type { Handle } from '../../../core/handle.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Item } from '../../../model/memory.ts'
import type { MemoryInput } from '../../../model/memory-input.ts'
import { type ChatOptions, tooLarge } from '../chat.ts'
import { type AdapterOptions, Link, type MemorySource } from '../link.ts'
import { listOwn } from '../records.ts'
import { type Removal, type RemovalOptions, removalIn, remove } from '../removal.ts'

export interface SessionOptions extends AdapterOptions, RemovalOptions {
  /** The conversation, and the thread of its turns. Default: a new one. */
  sessionId?: string | undefined
  /** The options of each `capture`. */
  capture?: Exclude<ChatOptions['capture'], false>
}

const REF = 'openai-agents'

/** A copy is over before it is stored, so that `recall` gives the turn and never its copy. */
const EXPIRED = { validFrom: new Date(0), validUntil: new Date(1) }

/**
 * A conversation's history. What is said in an item is captured as a turn. The SDK needs the item
 * itself back, so that is kept as a copy in JSON, which cites the turn and is erased with it.
 * A function in place of a handle is given the run's context.
 */
export class AsknownSession<Context = unknown> implements RunContextAwareSession<Context> {
  readonly acceptsRunContext = true
  readonly #link: Link<Context>
  readonly #thread: string
  readonly #capture: SessionOptions['capture']
  readonly #removal: Removal

  constructor(memory: MemorySource<Context>, options: SessionOptions = {}) {
    this.#link = new Link(memory, options)
    this.#thread = options.sessionId ?? randomUUID()
    this.#capture = options.capture
    this.#removal = removalIn(options)
  }

  async getSessionId(): Promise<string> {
    return this.#thread
  }

  async getItems(limit?: number, run?: RunContext<Context>): Promise<AgentInputItem[]> {
    const copies = await this.#link.use('read', contextOf(run), (memory) => this.#copies(memory))
    const wanted = (copies ?? []).slice(0, Math.max(0, limit ?? Number.POSITIVE_INFINITY))
    return answerable(wanted.reverse().map(itemIn))
  }

  async addItems(items: AgentInputItem[], run?: RunContext<Context>): Promise<void> {
    await this.#link.attempt('capture', contextOf(run), async (memory) => {
      const fitting = items.filter((one) => Buffer.byteLength(copyOf(one)) <= LIMITS.textBytes)
      const copies: MemoryInput[] = []
      for (const item of fitting) copies.push(...(await this.#captured(memory, item)))
      await memory.rememberAll(copies)
      if (fitting.length < items.length) throw tooLarge()
    })
  }

  popItem(run?: RunContext<Context>): Promise<AgentInputItem | undefined> {
    return this.#link.use('write', contextOf(run), async (memory) => {
      const [last] = await this.#copies(memory)
      if (!last) return undefined
      const { cites } = await memory.why(last.id)
      const turns = await listOwn(memory, { ids: cites.map(({ id }) => id) })
      await remove(memory, [last, ...turns], this.#removal)
      return itemIn(last)
    })
  }

  async clearSession(run?: RunContext<Context>): Promise<void> {
    await this.#link.use('write', contextOf(run), async (memory) => {
      const all = await listOwn(memory, { thread: this.#thread })
      const own = all.filter(({ kind, ref }) => kind === 'turn' || ref === REF)
      await remove(memory, own, this.#removal)
    })
  }

  /** Newest first. */
  #copies(memory: Handle): Promise<Item[]> {
    return listOwn(memory, { thread: this.#thread, ref: REF, standings: ['superseded'] })
  }

  /** Captures an item, and gives its copy, unless its words were erased. */
  async #captured(memory: Handle, item: AgentInputItem): Promise<MemoryInput[]> {
    const thread = this.#thread
    const { ids, erased } = await memory.capture([item], { ...this.#capture, thread, append: true })
    if (erased > 0) return []
    const origin = 'role' in item ? 'agent' : 'external'
    const text = copyOf(item)
    return [{ ...EXPIRED, text, kind: 'event', origin, thread, ref: REF, cites: ids }]
  }
}

/** No two are alike, so that an erased "yes" does not block that of every other conversation. */
function copyOf(item: AgentInputItem): string {
  return JSON.stringify({ copy: randomUUID(), item })
}

function itemIn({ text }: Item): AgentInputItem {
  return JSON.parse(text).item
}

export function contextOf<Context>(run: RunContext<Context> | undefined): Context {
  return run?.context as Context
}

/** A provider refuses a result whose call is gone. The SDK drops a call whose result is. */
function answerable(items: readonly AgentInputItem[]): AgentInputItem[] {
  const calls = new Set(items.flatMap((item) => (item.type === 'function_call' ? item.callId : [])))
  return items.filter((item) => item.type !== 'function_call_result' || calls.has(item.callId))
}
