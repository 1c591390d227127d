import { context, propagation } from '@opentelemetry/api'
import type { Bearer } from '../../model/credential.ts'
import { AsknownError, codeOf, messageOf } from '../../model/errors.ts'
import { parseJson } from '../../model/text/json-text.ts'
import { inClientSpan } from '../../model/tracing.ts'
import { HEADERS, IDENTITY_PATH, type ProblemDetails, pathOf } from '../http/protocol.ts'

export interface ServerOptions {
  /** The server's address, without `/v1`. */
  url: string | URL
  /** A token or a JWT, or a function that returns the current one. */
  token: string | (() => string | Promise<string>)
  /** How long to wait for an answer, in milliseconds. Default: 120,000. */
  timeout?: number | undefined
  /** How many times to retry a call while the server is unreachable or busy. Default: 2. */
  retries?: number | undefined
  /** Default: the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined
}

/** The values of the API's own headers. */
export type Envelope = Partial<Record<keyof typeof HEADERS, string | undefined>>

/** An error with its HTTP status. The status is 0 if the connection failed, and 408 after a timeout. */
export class ServerError extends AsknownError {
  readonly status: number

  constructor(
    { status, code, detail }: Pick<ProblemDetails, 'status' | 'code' | 'detail'>,
    options?: ErrorOptions,
  ) {
    super(code, detail, options)
    this.status = status
  }
}

const TIMED_OUT = 408
const OVER_RATE = 429
const PASSING = [0, OVER_RATE, 502, 503, 504]

/** The first retry delay in milliseconds. It doubles each time, with jitter. */
const FIRST_PAUSE = 100
const LONGEST_PAUSE = 5000
const PAUSE_OVER_RATE = 1000

/** The HTTP client. Requests carry an idempotency key, so retries are safe. */
export class ServerConnection {
  readonly #options: ServerOptions
  readonly #base: string
  readonly #stop: AbortSignal | undefined

  /** `stop` aborts the calls in flight. */
  constructor(options: ServerOptions, stop?: AbortSignal) {
    this.#stop = stop
    const { url, token, timeout = 1, retries = 0 } = options ?? {}
    this.#base = baseOf(url)
    if (typeof token !== 'function') expectToken(token)
    if (!(Number.isInteger(timeout) && timeout > 0 && timeout < 2 ** 31))
      throw new AsknownError('INVALID_INPUT', 'timeout: must be a number of milliseconds.')
    if (!(retries >= 0)) throw new AsknownError('INVALID_INPUT', 'retries: must be 0 or more.')
    this.#options = options
  }

  post(operation: string, body: string, envelope: Envelope): Promise<unknown> {
    const headers = Object.entries(envelope).flatMap(([name, value]) =>
      value ? [[HEADERS[name as keyof Envelope], value]] : [],
    )
    return inClientSpan(operation, () => {
      const all = { 'Content-Type': 'application/json', ...Object.fromEntries(headers) }
      propagation.inject(context.active(), all)
      return this.#persist(pathOf(operation), { method: 'POST', body, headers: all })
    })
  }

  async identity(): Promise<Bearer> {
    return (await this.#persist(IDENTITY_PATH, {})) as Bearer
  }

  /** The current token. */
  async token(): Promise<string> {
    const { token } = this.#options
    return expectToken(typeof token === 'function' ? await fresh(token) : token)
  }

  /** A copy of this connection that uses a fixed token. */
  withToken(token: string): ServerConnection {
    return new ServerConnection({ ...this.#options, token }, this.#stop)
  }

  async #persist(path: string, init: RequestInit): Promise<unknown> {
    const { retries = 2 } = this.#options
    for (let tries = 0; ; tries++) {
      try {
        return await this.#attempt(path, init)
      } catch (error) {
        this.#stop?.throwIfAborted()
        if (!(error instanceof ServerError && PASSING.includes(error.status)) || tries >= retries)
          throw error
        const pause =
          error.status === OVER_RATE
            ? PAUSE_OVER_RATE
            : Math.min(FIRST_PAUSE * 2 ** tries, LONGEST_PAUSE)
        await new Promise((resolve) => setTimeout(resolve, pause * (1 + Math.random())))
      }
    }
  }

  async #attempt(path: string, init: RequestInit): Promise<unknown> {
    const { timeout = 120_000, fetch: send = fetch } = this.#options
    const headers = { ...init.headers, Authorization: `Bearer ${await this.token()}` }
    const deadline = AbortSignal.timeout(timeout)
    const signal = this.#stop ? AbortSignal.any([deadline, this.#stop]) : deadline
    const exchange = async (): Promise<[number, string]> => {
      // Do not follow redirects, which could send memories to an address that the caller did not choose.
      const response = await send(this.#base + path, {
        ...init,
        headers,
        signal,
        redirect: 'manual',
      })
      return [response.status, await response.text()]
    }
    const [status, text] = await exchange().catch((cause: unknown) => {
      const why = deadline.aborted
        ? `in ${timeout} ms`
        : `(${codeOf(Object(cause).cause) || 'no connection'})`
      const detail = `The server at ${this.#base} did not answer ${why}. A change is made whole or not at all.`
      throw new ServerError(
        { status: deadline.aborted ? TIMED_OUT : 0, code: 'UNAVAILABLE', detail },
        { cause },
      )
    })
    return this.#resultOf(status, text)
  }

  #resultOf(status: number, text: string): unknown {
    const body = parsed(text)
    if (status === 200 && body) return body
    const problem: Partial<ProblemDetails> = body ?? {}
    const { code, detail } = problem
    if (problem.status === status && code && detail) throw new ServerError({ status, code, detail })
    throw new ServerError({
      status,
      code: status === 413 ? 'TOO_LARGE' : 'UNAVAILABLE',
      detail: `The answer from ${this.#base} (HTTP ${status}) is not Asknown's. Check the URL, and any proxy.`,
    })
  }
}

function parsed(text: string): object | undefined {
  const value = parseJson(text)
  return typeof value === 'object' && value !== null ? value : undefined
}

/** The error never quotes the URL, which may contain a password. */
function baseOf(given: string | URL): string {
  const url = URL.canParse(String(given)) ? new URL(given) : undefined
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/+$/, '')
  const expected = 'an http:// or https:// URL, with no user, password or query'
  throw new AsknownError('INVALID_INPUT', `url: must be ${expected}.`)
}

/** The JWT provider can be unreachable too, so its failure is `UNAVAILABLE`. */
async function fresh(token: () => string | Promise<string>): Promise<string> {
  try {
    return await token()
  } catch (cause) {
    throw new AsknownError('UNAVAILABLE', `No token could be had. ${messageOf(cause)}`, { cause })
  }
}

/** Trims the token, since one that was read from a file may end in a line break. */
function expectToken(token: unknown): string {
  if (typeof token === 'string' && /^[!-~]+$/.test(token.trim())) return token.trim()
  throw new AsknownError(
    'INVALID_INPUT',
    'token: must be a JWT, or what "asknown tokens create" printed.',
  )
}
