import type { CaptureOptions } from '../../core/extraction/capture.ts'
import type { RecallOptions } from '../../core/recall/recall.ts'
import {
  type Message,
  type PlainMessage,
  toPlainMessage,
} from '../../model/conversation/messages.ts'
import { turnsIn } from '../../model/conversation/turns.ts'
import { AsknownError } from '../../model/errors.ts'
import { inDigits, LIMITS } from '../../model/limits.ts'
import { type AdapterOptions, Link, type MemorySource } from './link.ts'

export interface ChatOptions extends AdapterOptions {
  /** The options of each `recall`, or `false` for none. */
  recall?: RecallOptions | false | undefined
  /** The options of each `capture`, or `false` for none. The framework's thread comes first. */
  capture?: Partial<Omit<CaptureOptions, 'append'>> | false | undefined
}

/** For conversations that the host does not name. */
const DEFAULT_THREAD = 'default'

/** So much of a conversation's end is sent each time. `capture` knows what it has of that. */
const RECENT = { messages: 100, bytes: 8 * LIMITS.textBytes }

/** Of a longer message, this much of the start and of the end is the query. It fits in any script. */
const QUERY_END = 2000

/** Recalls before a call of a model, and captures after it. Every adapter that does so uses this. */
export class Chat<Context> {
  readonly #link: Link<Context>
  readonly #options: ChatOptions

  constructor(source: MemorySource<Context>, options: ChatOptions = {}) {
    this.#link = new Link(source, options)
    this.#options = options
  }

  /** What bears on the user's last message and is not among the messages, framed. Or an empty text. */
  async recall(context: Context, messages: readonly Message[]): Promise<string> {
    const { recall } = this.#options
    if (recall === false) return ''
    const bundle = await this.#link.attempt('recall', context, async (memory) => {
      const plain = messages.map(toPlainMessage)
      const asked = turnsIn(plain, undefined).findLast(({ by }) => by === 'user' || by === 'other')
      const inPrompt = turnsIn(recent(plain.filter(fits)), undefined).map(({ text }) => text)
      return asked && memory.recall(toQuery(asked.text), { ...recall, inPrompt })
    })
    return bundle?.text ?? ''
  }

  /** Saves the turns that are new, from the end of a conversation that is captured as it goes. */
  capture(context: Context, messages: readonly Message[], thread?: unknown): Promise<void> {
    return this.#save(context, messages, thread, 'end')
  }

  /** The same, for one that may be seen for the first time when it is over. */
  captureAll(context: Context, messages: readonly Message[], thread?: unknown): Promise<void> {
    return this.#save(context, messages, thread, 'all')
  }

  /**
   * The same, for a prompt with its reply last. A prompt with no history is new even if its thread has
   * had the same words, as when someone moves back to where they lived.
   */
  captureReply(context: Context, messages: readonly Message[], thread?: unknown): Promise<void> {
    return this.#save(context, messages, thread, 'reply')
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
      const most = part === 'all' ? LIMITS.batch : RECENT.messages
      const plain = messages.slice(-most).map(toPlainMessage)
      const fitting = plain.filter(fits)
      const append = part === 'reply' && hasNoHistory(fitting)
      const name = String(thread ?? capture?.thread ?? DEFAULT_THREAD)
      await memory.capture(part === 'all' ? fitting : recent(fitting), {
        ...capture,
        append,
        thread: name,
      })
      if (fitting.length < plain.length) throw tooLarge()
    })
  }
}

export function toQuery(text: string): string {
  if (text.length <= 2 * QUERY_END) return text
  return `${text.slice(0, QUERY_END)}\n${text.slice(-QUERY_END)}`
}

export function tooLarge(): AsknownError {
  const limit = `${inDigits(LIMITS.textBytes)} bytes`
  return new AsknownError(
    'TOO_LARGE',
    `A message of over ${limit} was left out. The rest is saved.`,
  )
}

function hasNoHistory(promptAndReply: readonly PlainMessage[]): boolean {
  const spoken = promptAndReply.filter(({ role }) => role !== 'system')
  return spoken.length === 2 && spoken[0]?.role === 'user'
}

function bytesOf({ content }: PlainMessage): number {
  return Buffer.byteLength(content.map(({ text }) => text).join('\n\n'))
}

function fits(message: PlainMessage): boolean {
  return bytesOf(message) <= LIMITS.textBytes
}

function recent(messages: readonly PlainMessage[]): PlainMessage[] {
  let bytes = 0
  const tooMany = messages.findLastIndex((message, at) => {
    bytes += bytesOf(message)
    return bytes > RECENT.bytes || messages.length - at > RECENT.messages
  })
  return messages.slice(tooMany + 1)
}
