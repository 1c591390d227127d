import { createHash, hash } from 'node:crypto'
import QuickLRU from 'quick-lru'
import { toPlainMessage } from '../../model/conversation/messages.ts'
import type { ThreadExtent } from '../../storage/memory/selections.ts'
import type { Call } from '../gate/call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Request } from './sent-turns.ts'

/** A shorter conversation is compared turn by turn in no time. */
const FEWEST_MESSAGES = 200
const MOST_THREADS = 2000

/** A conversation that this process has captured, all of whose turns were then in its thread. */
export interface Captured {
  messages: number
  turns: number
  /** How many of the messages had nothing to store. */
  skipped: number
  /** Those of its last results of tools. */
  fingerprints: string[]
  /** The thread right after. If it has changed since, all this is void. */
  extent: ThreadExtent
}

const captured = new WeakMap<Runtime, QuickLRU<string, Captured & { digest: string }>>()

/**
 * Hosts send a whole conversation after each reply. One hash tells that it begins with the one that
 * was sent last, so only the rest needs reading. No text is kept.
 */
export class Resend {
  /** What it begins with, if that is known. */
  readonly earlier: Captured | undefined
  readonly #threads: QuickLRU<string, Captured & { digest: string }>
  readonly #name: string
  readonly #digest: string

  /** Undefined where this cannot help. */
  static of(call: Call, request: Request): Resend | undefined {
    const { messages, append, self = call.caller.scope.user } = request
    if (append || messages.length < FEWEST_MESSAGES) return undefined
    try {
      return new Resend(call, request, self)
    } catch {
      // A message that is no JSON is refused by its position, on the usual way.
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
    // Without the user's name, a new name may change whose the earlier messages are.
    this.earlier =
      isSame && (self !== undefined || !rest.some((one) => toPlainMessage(one).name))
        ? last
        : undefined
  }

  keep(whole: Captured): void {
    this.#threads.set(this.#name, { ...whole, digest: this.#digest })
  }
}
