import { randomUUID } from 'node:crypto'
import type { AgentInputItem, RunContext, RunContextAwareSession } from '@openai/agents'
import type { CaptureResult } from '../../../core/extraction/capture.ts'
import type { CaptureOptions } from '../../../core/extraction/sent-turns.ts'
import type { Handle } from '../../../core/handle/handle.ts'
import { idsOf } from '../../../model/collections.ts'
import { toPlainMessage } from '../../../model/conversation/messages.ts'
import { OMISSIONS } from '../../../model/conversation/omissions.ts'
import { AsknownError, isRefusal } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { MemoryInput } from '../../../model/memory/memory-input.ts'
import type { Item } from '../../../model/standing/item.ts'
import { stands } from '../../../model/standing/standing.ts'
import { expectNoneRefused } from '../chat.ts'
import { AdapterLink, type AdapterOptions, type MemorySource } from '../link.ts'
import { listOwn } from '../records.ts'
import { type Removal, type RemovalOptions, removalIn, remove } from '../removal.ts'
import { COPIES, fitted, type ItemSources, itemIn, toCopy, turnOf } from './copies.ts'

export interface SessionOptions extends AdapterOptions, RemovalOptions {
  /** The conversation, and the thread of its turns. Default: a new one. */
  sessionId?: string | undefined
  /** The options of each `capture`. */
  capture?: Omit<CaptureOptions, 'thread' | 'append' | 'private'> | undefined
}

/** How many turns back to search for the user's last turn. */
const LONGEST_RUN = 100

/**
 * A conversation's history, whose words are captured as turns. A function in place of a handle is
 * given the run's context.
 */
export class AsknownSession<Context = unknown> implements RunContextAwareSession<Context> {
  readonly acceptsRunContext = true
  readonly #link: AdapterLink<Context>
  readonly #thread: string
  readonly #capture: SessionOptions['capture']
  readonly #removal: Removal

  constructor(memory: MemorySource<Context>, options: SessionOptions = {}) {
    if ('private' in (options.capture ?? {}))
      throw new AsknownError(
        'INVALID_INPUT',
        'capture: a model is given its history, so that cannot be private.',
      )
    this.#link = new AdapterLink(memory, options)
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
      const refused: CaptureResult['refused'] = []
      const copies: { position: number; input: MemoryInput }[] = []
      for (const [position, item] of items.entries()) {
        const sources = await this.#captured(memory, item).catch(keepIfRefusal)
        if (!sources) continue
        if ('code' in sources) {
          refused.push({ position, code: sources.code, message: sources.message })
          continue
        }
        const copied = fitted(item)
        if (copied) copies.push({ position, input: toCopy(copied, this.#thread, sources) })
        if (copied !== item) refused.push({ position, ...OMISSIONS.size })
      }
      const results = await memory.rememberEach(copies.map(({ input }) => input))
      for (const [at, { position }] of copies.entries()) {
        const result = results[at]
        if (result?.outcome === 'refused') refused.push({ position, ...result })
      }
      expectNoneRefused(refused)
    })
  }

  /** The SDK replays from the last compaction. Without this method it would clear the whole session, including its turns. */
  replaceHistoryWithCompaction(items: AgentInputItem[], run?: RunContext<Context>): Promise<void> {
    return this.addItems(items, run)
  }

  popItem(run?: RunContext<Context>): Promise<AgentInputItem | undefined> {
    return this.#link.use('write', contextOf(run), async (memory) => {
      const [last] = await this.#copies(memory)
      if (!last) return undefined
      const turn = turnOf(last)
      await remove(memory, turn ? [last, await memory.get(turn)] : [last], this.#removal)
      return itemIn(last)
    })
  }

  async clearSession(run?: RunContext<Context>): Promise<void> {
    await this.#link.use('write', contextOf(run), async (memory) => {
      const all = await listOwn(memory, { thread: this.#thread })
      const own = all.filter(({ kind, ref }) => kind === 'turn' || ref === COPIES.ref)
      await remove(memory, own, this.#removal)
    })
  }

  /** The thread's copies, newest first, except those whose turn was retracted. */
  async #copies(memory: Handle): Promise<Item[]> {
    const thread = this.#thread
    const retracted = await listOwn(memory, { thread, kinds: ['turn'], standings: ['retracted'] })
    const gone = new Set<unknown>(idsOf(retracted))
    return (await listOwn(memory, { thread, ...COPIES })).filter((copy) => !gone.has(turnOf(copy)))
  }

  /**
   * Captures an item, and returns the turns that its copy cites. Undefined if its text was erased, so
   * that no copy is saved.
   */
  async #captured(memory: Handle, item: AgentInputItem): Promise<ItemSources | undefined> {
    const thread = this.#thread
    // Many of the SDK's items are not messages. They are not captured as turns, but the history still needs their copies.
    if (toPlainMessage(item).content.length > 0) {
      const options = { ...this.#capture, thread, append: true }
      const { ids, erased, refused } = await memory.capture([item], options)
      if (refused[0]) throw new AsknownError(refused[0].code, refused[0].message)
      if (erased > 0) return undefined
      if (ids.length > 0) return { turn: ids[0], cites: ids }
    }

    // A tool call, result or reasoning item may quote the user's last turn, and a compaction may quote any turn.
    const isSummary = item.type === 'compaction'
    const limit = isSummary ? LIMITS.cites : LONGEST_RUN
    const { items } = await memory.list({ thread, kinds: ['turn'], limit })
    const turns = items.filter(({ standing }) => stands(standing))
    const quoted = isSummary ? turns : turns.filter(({ speaker }) => speaker === 'user').slice(0, 1)
    return { cites: idsOf(quoted) }
  }
}

function keepIfRefusal(error: unknown): AsknownError {
  if (isRefusal(error)) return error
  throw error
}

export function contextOf<Context>(run: RunContext<Context> | undefined): Context {
  return run?.context as Context
}

/** Drops results whose call is missing, which providers reject. The SDK itself drops calls whose result is missing. */
function answerable(items: readonly AgentInputItem[]): AgentInputItem[] {
  const calls = new Set(items.flatMap((item) => (item.type === 'function_call' ? item.callId : [])))
  return items.filter((item) => item.type !== 'function_call_result' || calls.has(item.callId))
}
