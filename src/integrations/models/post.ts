import type * as z from 'zod'
import { ModelFailure, RateLimited } from '../../core/models/failure.ts'
import { codeOf } from '../../model/errors.ts'
import { DAY } from '../../model/time.ts'
import { proxiedFetch } from './net/proxied-fetch.ts'
import type { Endpoint } from './options.ts'

interface Request<T> {
  path: string
  body: object
  /** In place of a bearer token. */
  headers?: Record<string, string> | undefined
  answer: z.ZodType<T>
  signal: AbortSignal
  /** Called if the endpoint was unreachable or returned an error status. Providers do not bill for those requests. */
  onRefusal?(): void
}

const REMEDIES: Record<number, string> = {
  400: 'Check its model and options.',
  401: 'Check its API key.',
  402: 'Check its billing.',
  403: 'Check its API key.',
  404: 'Check its url and model.',
  413: 'The text is too long for it.',
  429: 'It is limiting requests, or its quota is used up.',
}

/** In milliseconds: how early a timer may fire, and the longest `Retry-After` that is honoured. */
const [TIMER_SLACK, LONGEST_REST] = [5, DAY]

/** Retryable statuses, besides 5xx. */
const PASSING = [408, 409, 429]

/** Statuses that reject a request's content, for example for too many texts. */
const UNFIT = [400, 413, 422]

export class UnfitRequest extends ModelFailure {}

/** Azure takes a key only in a header of its own. */
const AZURE = /\.azure\.(?:com|us|cn)$/

/** An HTTP client for a model endpoint. Errors never include the response body, which may quote a memory or the API key. */
export class Provider {
  readonly #endpoint: Endpoint
  /** When the pause from the last `Retry-After` ends, by `performance.now()`. */
  #restsUntil = 0

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint
  }

  async post<T>(request: Request<T>): Promise<T> {
    const { path, answer, signal, onRefusal } = request
    const target = new URL(this.#endpoint.url)
    target.pathname = `${target.pathname.replace(/\/$/, '')}/${path}`
    const rest = Math.floor(this.#restsUntil - performance.now())
    if (rest > TIMER_SLACK) {
      onRefusal?.()
      throw new RateLimited(
        'UNAVAILABLE',
        `it has asked for a pause, which lasts ${Math.ceil(rest / 1000)} s more.`,
        rest,
      )
    }
    const response = await this.#send(target, request).catch((error: Error) => {
      if (!signal.aborted) onRefusal?.()
      return fail(`it cannot be reached (${codeOf(error.cause) || error.name}).`)
    })
    if (!response.ok) {
      onRefusal?.()
      await response.body?.cancel()
      this.#refused(response)
    }
    const { data } = answer.safeParse(await response.json().catch(() => undefined))
    return data ?? fail(`its answer is not that of ${target.pathname}. Check its url and api.`)
  }

  #send(target: URL, { body, headers, signal }: Request<unknown>): Promise<Response> {
    const { model, apiKey, local } = this.#endpoint
    const [name, scheme] = AZURE.test(target.hostname)
      ? ['api-key', '']
      : ['authorization', 'Bearer ']
    const key = apiKey && { [name]: scheme + apiKey }
    return (local ? fetch : proxiedFetch)(target, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(headers ?? key) },
      body: JSON.stringify({ model, ...body }),
      // Do not follow redirects: texts must go only to the configured host.
      redirect: 'manual',
      signal,
    })
  }

  #refused(response: Response): never {
    const { status } = response
    const cause = `it answered with status ${status}. ${REMEDIES[status] ?? ''}`.trim()
    if (UNFIT.includes(status)) throw new UnfitRequest('UNAVAILABLE', cause, Infinity)
    if (status < 500 && !PASSING.includes(status)) fail(cause, Infinity)
    const wait = retryAfterOf(response)
    this.#restsUntil = performance.now() + (wait ?? 0)
    if (status === 429) throw new RateLimited('UNAVAILABLE', cause, wait)
    fail(cause, wait)
  }
}

/** `Retry-After` is a number of seconds, or a date. */
function retryAfterOf({ headers }: Response): number | undefined {
  const given = headers.get('retry-after') ?? ''
  const wait = /^[\d.]+$/.test(given) ? Number(given) * 1000 : Date.parse(given) - Date.now()
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(0, wait), LONGEST_REST)
}

function fail(cause: string, retryAfter?: number): never {
  throw new ModelFailure('UNAVAILABLE', cause, retryAfter)
}
