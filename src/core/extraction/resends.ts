import { createHash, hash } from 'node:crypto'
import QuickLRU from 'quick-lru'
import { toPlainMessage } from '../../model/conversation/messages.ts'
import type { ThreadExtent } from '../../storage/memory/selections.ts'
import type { Call } from '../gate/call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Request } from './sent-turns.ts'

/** A shorter conversation is cheap to compare turn by turn. */
const FEWEST_MESSAGES = 200
const MOST_THREADS = 2000

/** A conversation that this process has captured, with all of its turns stored in the thread. */
export interface Captured {
  messages: number
  turns: number
  /** How many of the messages had nothing to store. */
  skipped: number
  /** The fingerprints of its last tool results. */
  fingerprints: string[]
  /** The thread's extent right after the capture. If it has changed since, this cache entry is invalid. */
  extent: ThreadExtent
}

const captured = new WeakMap<Runtime, QuickLRU<string, Captured & { digest: string }>>()

/**
 * Hosts resend the whole conversation after each reply. One cached hash shows that it starts with the messages sent
 * last time, so only the rest needs processing. No text is cached.
 */
export class Resend {
  /** The captured conversation that this one starts with, if known. */
  readonly earlier: Captured | undefined
  readonly #threads: QuickLRU<string, Captured & { digest: string }>
  readonly #name: string
  readonly #digest: string

  /** Undefined if the cache cannot help. */
  static of(call: Call, request: Request): Resend | undefined {
    const { messages, append, self = call.caller.scope.user } = request
    if (append || messages.length < FEWEST_MESSAGES) return undefined
    try {
      return new Resend(call, request, self)
    } catch {
      // A message that cannot be serialised takes the normal path, which refuses it by its position.
      return undefined
    }
  }

  private constructor(
    { runtime, caller }: Call,
    { messages, thread, tools, across }: Request,
    self: string | undefined,
  ) {
    this.#threads = captured.get(runtime) ?? new QuickLRU({ maxSize: MOST_THREADS })
    captured.set(runtime, this.#threads)
    this.#name = hash(
      'sha256',
      JSON.stringify([caller.tenant, caller.scope, caller.actor, thread, tools, across, self]),
    )
    const last = this.#threads.get(this.#name)
    const [before, rest] = [
      messages.slice(0, last?.messages),
      messages.slice(last?.messages ?? messages.length),
    ]
    const digest = createHash('sha256').update(JSON.stringify(before).slice(0, -1))
    const isSame = digest.copy().digest('base64') === last?.digest
    if (rest.length > 0) digest.update(`,${JSON.stringify(rest).slice(1, -1)}`)
    this.#digest = digest.digest('base64')
    // If the user's name is unknown, a new speaker name may change who the earlier messages belong to.
    this.earlier =
      isSame && (self !== undefined || !rest.some((one) => toPlainMessage(one).name))
        ? last
        : undefined
  }

  keep(whole: Captured): void {
    this.#threads.set(this.#name, { ...whole, digest: this.#digest })
  }
}
