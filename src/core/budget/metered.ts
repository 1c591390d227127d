import { inDigits } from '../../model/limits.ts'
import { DAY } from '../../model/time.ts'
import type { Spent } from '../../storage/memory/spending.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { ModelFailure } from '../models/failure.ts'
import type { MeteredCall } from '../models/model.ts'
import { isTimeUp, within } from '../models/timeout.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'

/** A small local model can take this long to load and to answer. */
const TIMEOUT_MS = 120_000

/** The estimated tokens that the instructions and the answer add to a request. */
const OVERHEAD = 800

interface Request {
  /** The size of the text that is sent. */
  tokens: number
  /** No estimate is charged, only the usage that the model reports. */
  isFree: boolean
  signal?: AbortSignal
}

/** A tenant's budget for language models, which all its processes share. */
export class Meter {
  readonly #runtime: Runtime
  readonly #tenant: string

  constructor(runtime: Runtime, tenant: string) {
    this.#runtime = runtime
    this.#tenant = tenant
  }

  /** Today's usage in words, and whether the budget is used up. */
  async reading({ spending }: Tables): Promise<{ isUsedUp: boolean; inWords: string }> {
    const { calls, tokens } = await spending.on(this.#today())
    const { budget } = this.#runtime.models
    const ofCalls = budget.calls === undefined ? '' : ` of ${inDigits(budget.calls)}`
    return {
      isUsedUp: tokens >= budget.tokens || calls >= (budget.calls ?? Infinity),
      inWords: `${inDigits(tokens)} of ${inDigits(budget.tokens)} tokens in ${inDigits(calls)}${ofCalls} calls`,
    }
  }

  /**
   * Makes one model call, unless the budget is used up. An estimate is charged first, so that a crash cannot make a
   * call free. The message of a third-party error is not passed on, since it may quote a memory's text.
   */
  async call<T>(
    ask: (call: MeteredCall) => T | Promise<T>,
    { tokens, isFree, signal = this.#runtime.closing }: Request,
  ): Promise<{ answer: T } | undefined> {
    const estimate = isFree ? 0 : tokens + OVERHEAD
    const isAllowed = await this.#write(async (tables) => {
      if ((await this.reading(tables)).isUsedUp) return false
      await this.#charge(tables, { calls: 1, tokens: estimate })
      return true
    })
    if (!isAllowed) return undefined
    let actual = estimate
    const spent = (reported: number): void => {
      if (Number.isSafeInteger(reported) && reported >= 0) actual = reported
    }
    try {
      const work = async (inner: AbortSignal): Promise<T> => ask({ signal: inner, spent })
      return { answer: await within(TIMEOUT_MS, work, { outer: signal }) }
    } catch (cause) {
      signal.throwIfAborted()
      if (cause instanceof ModelFailure) throw cause
      const why = isTimeUp(cause) ? `${cause.message}.` : 'it threw an error.'
      throw new ModelFailure('UNAVAILABLE', why, undefined, { cause })
    } finally {
      if (actual !== estimate)
        await this.#write((tables) => this.#charge(tables, { calls: 0, tokens: actual - estimate }))
    }
  }

  async #charge({ spending }: Tables, more: Spent): Promise<void> {
    const day = this.#today()
    const { calls, tokens } = await spending.on(day)
    await spending.save(day, {
      calls: calls + more.calls,
      tokens: Math.max(0, tokens + more.tokens),
    })
  }

  #write<T>(work: (tables: Tables) => Promise<T>): Promise<T> {
    return contentsOf(this.#runtime).memory.write(this.#tenant, work, { durable: false })
  }

  #today(): number {
    return Math.floor(this.#runtime.clock() / DAY)
  }
}
