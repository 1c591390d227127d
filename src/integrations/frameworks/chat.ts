import type { CaptureResult } from '../../core/extraction/capture.ts'
import type { CaptureOptions } from '../../core/extraction/sent-turns.ts'
import type { Bundle } from '../../core/recall/bundle.ts'
import type { RecallForOptions } from '../../core/recall/recall-for.ts'
import { toStorables } from '../../model/conversation/forgetting.ts'
import {
  type Message,
  type PlainMessage,
  toPlainMessage,
} from '../../model/conversation/messages.ts'
import { fingerprintsIn, toStorable, wordsOf } from '../../model/conversation/storable.ts'
import { AsknownError } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { toQuery } from '../../model/text/telling-parts.ts'
import { AdapterLink, type AdapterOptions, type MemorySource } from './link.ts'

export interface ChatOptions<Context = unknown> extends AdapterOptions {
  /** The options of each `recallFor`, a function that makes them for a request, or `false` for none. */
  recall?: RecallForOptions | ((context: Context) => RecallForOptions) | false | undefined
  /** Called with each bundle before the model sees it, so that the application can store its `id` with the answer. */
  onRecall?: ((bundle: Bundle, context: Context) => void) | undefined
  /** The options of each `capture`, or `false` for none. The framework's thread id overrides `thread`. */
  capture?: Partial<Omit<CaptureOptions, 'append'>> | false | undefined
}

/** For conversations that the host does not name. */
const DEFAULT_THREAD = 'default'

/** How much of a conversation's end is sent each time. `capture` skips the turns that it already has. */
const RECENT = { messages: 100, bytes: 8 * LIMITS.textBytes }

/** Recalls before a call of a model, and captures after it. Every adapter that does so uses this. */
export class Chat<Context> {
  readonly #link: AdapterLink<Context>
  readonly #options: ChatOptions<Context>

  constructor(source: MemorySource<Context>, options: ChatOptions<Context> = {}) {
    this.#link = new AdapterLink(source, options)
    this.#options = options
  }

  /** Returns framed memories for the model's next answer, or an empty string. */
  async recall(context: Context, messages: readonly Message[]): Promise<string> {
    const [text] = await Promise.all([
      this.#recall(context, messages),
      this.#noticeResults(context, messages),
    ])
    return text
  }

  async #recall(context: Context, messages: readonly Message[]): Promise<string> {
    const { recall, onRecall } = this.#options
    if (recall === false) return ''
    const options = typeof recall === 'function' ? recall(context) : recall
    const bundle = await this.#link.attempt('recall', context, (memory) => {
      const plain = messages.slice(-LIMITS.batch).map((one) => withinLimit(toPlainMessage(one)))
      return memory.recallFor(recent(plain.map((one) => toStorable(one, 'tool'))), options)
    })
    if (bundle) onRecall?.(bundle, context)
    return bundle?.text ?? ''
  }

  /** Saves the new turns among the latest messages, for a conversation that is captured as it goes. */
  capture(context: Context, messages: readonly Message[], thread?: unknown): Promise<void> {
    return this.#save(context, messages, thread, 'end')
  }

  /** Like `capture`, but sends all messages, for a conversation that may first be seen when it is over. */
  captureAll(context: Context, messages: readonly Message[], thread?: unknown): Promise<void> {
    return this.#save(context, messages, thread, 'all')
  }

  /**
   * Like `capture`, for a prompt followed by its reply. A prompt with no history counts as new even if
   * the thread has had the same words before, as when someone moves back to where they lived.
   */
  captureReply(context: Context, messages: readonly Message[], thread?: unknown): Promise<void> {
    return this.#save(context, messages, thread, 'reply')
  }

  /** Registers the tool results since the model last spoke, so that the store recognises them if the model saves a copy. */
  async #noticeResults(context: Context, messages: readonly Message[]): Promise<void> {
    const { capture } = this.#options
    if (capture && capture.tools === 'tool') return
    const plain = messages.slice(-LIMITS.noticed).map(toPlainMessage)
    const spoke = plain.findLastIndex((one) => one.role === 'assistant' && wordsOf(one) !== '')
    const texts = plain
      .slice(Math.max(spoke, 0))
      .flatMap(fingerprintsIn)
      .slice(-LIMITS.noticed)
      .map((fingerprint) => ({ fingerprint }))
    if (texts.length > 0)
      await this.#link.attempt('capture', context, (memory) => memory.notice(texts))
  }

  async #save(
    context: Context,
    messages: readonly Message[],
    thread: unknown,
    part: 'all' | 'end' | 'reply',
  ): Promise<void> {
    const { capture } = this.#options
    if (capture === false) return
    await this.#link.attempt('capture', context, async (memory) => {
      const storable = toStorables(
        messages.slice(-LIMITS.batch).map(toPlainMessage),
        capture?.tools,
      )
      const sent = part === 'all' ? storable : recent(storable)
      const { refused } = await memory.capture(sent, {
        ...capture,
        append: part === 'reply' && hasNoHistory(storable),
        thread: String(thread ?? capture?.thread ?? DEFAULT_THREAD),
      })
      const unsent = messages.length - sent.length
      expectNoneRefused(refused.map((one) => ({ ...one, position: one.position + unsent })))
    })
  }
}

/** Throws one error that names each message that was left out, for `onError`. */
export function expectNoneRefused(refused: CaptureResult['refused']): void {
  if (!refused[0]) return
  const causes = refused.map(({ position, message }) => `messages[${position}]: ${message}`)
  throw new AsknownError(refused[0].code, `All is saved but ${causes.join('; ')}`)
}

/** Shortens a message that is too long to store, keeping enough to use as a query. */
function withinLimit(message: PlainMessage): PlainMessage {
  const words = wordsOf(message)
  return Buffer.byteLength(words) > LIMITS.textBytes
    ? { ...message, content: [{ type: 'text', text: toQuery(words) }] }
    : message
}

function hasNoHistory(promptAndReply: readonly PlainMessage[]): boolean {
  const spoken = promptAndReply.filter(({ role }) => role !== 'system')
  return spoken.length === 2 && spoken[0]?.role === 'user'
}

/**
 * The latest messages. Those with nothing to store do not count, so a long run of tool calls cannot
 * push out the user's words.
 */
function recent(messages: readonly PlainMessage[]): PlainMessage[] {
  let [count, bytes] = [0, 0]
  const first = messages.findLastIndex(({ content }) => {
    if (content.length > 0) count++
    for (const { text } of content) bytes += Buffer.byteLength(text)
    return count >= RECENT.messages || bytes >= RECENT.bytes
  })
  return messages.slice(Math.max(first, 0))
}
