import * as z from 'zod'
import type { Handle } from '../../core/handle/handle.ts'
import { isTimeUp, within } from '../../core/models/timeout.ts'
import { AsknownError, isFault } from '../../model/errors.ts'
import { aFunction, validate } from '../../model/validation.ts'

/** A handle, or a function that makes one from what the framework knows of a request. */
export type MemorySource<Context> = Handle | ((context: Context) => Handle | Promise<Handle>)

/** What an adapter was doing. */
export type AdapterStep = 'recall' | 'capture' | 'read' | 'write'

export interface AdapterOptions {
  /** Called when the agent continues without memory. If it throws, the run fails. Default: emit a warning. */
  onError?: ((error: AsknownError, step: AdapterStep) => void) | undefined
  /** How long a step may take, in milliseconds. Default: 10,000. */
  timeout?: number | undefined
}

/** What a model is told in place of a tool's answer. */
export const OUTAGE = 'Memory is unavailable. Go on without it.'

const warn = (error: AsknownError, step: AdapterStep): void =>
  process.emitWarning(`Going on without memory (${step}): ${error.message}`, 'AsknownWarning')

const options = z.object({
  onError: aFunction<typeof warn>().optional(),
  timeout: z.number().positive().default(10_000),
})

type Work<T> = (memory: Handle) => Promise<T>

/**
 * Connects an adapter to memory: resolves each request's handle, and keeps an outage from ending a
 * run. Adapters use only a handle, so they work on a local store and a server alike.
 */
export class AdapterLink<Context> {
  readonly #report: typeof warn
  readonly #source: MemorySource<Context>
  readonly #timeout: number

  constructor(source: MemorySource<Context>, given: AdapterOptions) {
    if (typeof source !== 'function' && typeof source?.recall !== 'function') {
      const expected = 'a handle from store.as() or connect(), or a function that gives one'
      throw new AsknownError('INVALID_INPUT', `memory: must be ${expected}.`)
    }
    const { onError = warn, timeout } = validate(options, given)
    this.#report = onError
    this.#source = source
    this.#timeout = timeout
  }

  /** For operations that the caller requested: a fault is reported and returns `undefined`, and a refusal throws. */
  async use<T>(step: AdapterStep, context: Context, work: Work<T>): Promise<T | undefined> {
    const source = this.#source
    try {
      return await within(this.#timeout, async () =>
        work(typeof source === 'function' ? await source(context) : source),
      )
    } catch (cause) {
      const error = isTimeUp(cause)
        ? new AsknownError('UNAVAILABLE', `Memory gave ${cause.message}.`, { cause })
        : cause
      if (!isFault(error)) throw error
      this.#report(error as AsknownError, step)
      return undefined
    }
  }

  /**
   * For operations that the adapter starts itself: refusals are also only reported. A refusal from the application's
   * handle function still throws, since a request with no user is a bug and must not look like an outage.
   */
  async attempt<T>(step: AdapterStep, context: Context, work: Work<T>): Promise<T | undefined> {
    const result = await this.use(step, context, (memory) => work(memory).catch(keepIfOurs))
    if (!(result instanceof AsknownError)) return result
    this.#report(result, step)
    return undefined
  }
}

function keepIfOurs(error: unknown): AsknownError {
  if (error instanceof AsknownError) return error
  throw error
}
