import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import * as z from 'zod'
import { path } from '../../core/address.ts'
import type { SecretPatterns } from '../../core/govern/patterns.ts'
import type { Handle } from '../../core/handle/handle.ts'
import { AsknownError, type ErrorCode, orRefusal, unlessFault } from '../../model/errors.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { type Instant, toIso } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import { envelopeOf, type NarrowOptions } from '../client/connect.ts'
import {
  type Envelope,
  ServerConnection,
  ServerError,
  type ServerOptions,
} from '../client/connection.ts'
import { encodeFor, newKey } from '../client/encode.ts'
import { remoteHandle } from '../client/remote-handle.ts'
import { fetchNews } from './erasure-news.ts'
import { Flush, type FlushReport } from './flush.ts'
import { OutboxFolder, type Tray } from './folder.ts'
import { redactedCopy } from './redacted-copy.ts'
import { Sender } from './sender.ts'
import { ServerClock } from './server-clock.ts'
import {
  canWait,
  expectValid,
  provisionalResult,
  toWrite,
  type Write,
  withRealIds,
} from './write.ts'

export interface OutboxOptions extends ServerOptions {
  /** The folder for queued writes, created if needed. Use one folder for each identity. */
  folder: string
}

/** A write on disk. */
export interface KeptWrite {
  /** For `discard`. */
  name: string
  operation: string
  request: unknown
  madeAt: string
  /** Why the server rejected the write, if it did. */
  code?: ErrorCode
  message?: string
}

/** The bounds of the exponential backoff for background delivery, in milliseconds. */
const RETRY = { soonest: 1000, latest: 60_000 }

/** The default `timeout` for a write's first attempt, after which the write is queued on disk. */
const TIMEOUT_MS = 10_000

const ERASING = ['forget', 'person.erase']

const CHANGING_PATTERNS = ['patterns.add', 'patterns.remove']

/** Milliseconds between fetches of the tenant's secret patterns, and of erasures that may cover refused writes. */
const WATCH = 600_000

/** Milliseconds that a write waits for a delivery in progress before it joins the queue. */
const YIELD = 200

/**
 * Creates server handles whose writes are queued on disk while the server is unreachable, and are
 * later delivered exactly once and in order.
 *
 * @example
 * const outbox = new Outbox({ url, token, folder: './outbox' })
 * await outbox.connect().remember('We deploy on Fridays')
 */
export class Outbox {
  readonly #folder: OutboxFolder
  readonly #connection: ServerConnection
  /** For a write's first attempt: a short timeout and no retries. */
  readonly #hasty: ServerConnection
  readonly #sender: Sender
  readonly #clock = new ServerClock()
  readonly #timeoutMs: number
  /** For deliveries. `close` aborts a delivery in progress, and the next delivery repeats it. */
  readonly #interruptible: ServerConnection
  /** The tenant's secret patterns, if the token may list them. A pattern may itself be secret, so none is written to disk. */
  #patterns: SecretPattern[] | undefined
  /** Writes are serialised to keep their order. Deliveries have a separate queue, so a hung delivery blocks no write. */
  readonly #writes = pLimit(1)
  readonly #deliveries = pLimit(1)
  readonly #closing = new AbortController()
  #timer: NodeJS.Timeout | undefined
  /** The current backoff delay. Above 0 while the server is considered unreachable. */
  #pause = 0

  constructor(options: OutboxOptions) {
    const { folder } = validate(outboxOptions, options)
    this.#connection = new ServerConnection(options)
    this.#timeoutMs = options.timeout ?? TIMEOUT_MS
    this.#hasty = new ServerConnection({ ...options, timeout: this.#timeoutMs, retries: 0 })
    this.#folder = new OutboxFolder(folder)
    this.#sender = new Sender(this.#folder, options.token)
    this.#interruptible = new ServerConnection(options, this.#closing.signal)
    this.#folder.upgrade()
    this.#folder.tidy()
    this.#flushIn(0)
  }

  /** A handle, as from `connect`. A write that is queued returns `queued: true` and a provisional id. */
  connect(options: NarrowOptions = {}): Handle {
    const envelope = envelopeOf(options)
    return remoteHandle(async (operation, request) => {
      if (this.#closing.signal.aborted) throw this.#closing.signal.reason
      if (!canWait(operation)) return this.#ask(operation, request, envelope)
      const write = { ...toWrite(operation, request, envelope), ...this.#clock.stamp() }
      const since = this.#clock.lastHeard
      // Get the token now, not when the write's turn comes, since the caller's identity could change in between.
      const pending = this.#tokenIfAny()
      pending.catch(() => {})
      return this.#writes(async () => {
        const token = await pending
        return this.#sendOrKeep({ ...write, ...this.#sender.signatureOf(token) }, token, since)
      })
    })
  }

  /** How many writes wait. */
  get pending(): number {
    return this.#folder.places('waiting').length
  }

  /** Delivers the queued writes now. If the server is unreachable, it throws and the writes stay queued. */
  async flush(): Promise<FlushReport> {
    // Both success and failure schedule the next flush as needed.
    clearTimeout(this.#timer)
    await this.#writes(() => {})
    return this.#deliveries(async () => {
      try {
        this.#folder.tidy()
        const report = await this.#deliverAll()
        this.#pause = 0
        if (this.pending > 0) this.#flushIn(0)
        else if (this.#patterns || this.#folder.places('refused').length > 0) this.#flushIn(WATCH)
        return report
      } catch (error) {
        this.#backOff()
        throw error
      }
    })
  }

  /** The id that the server gave a queued memory, once it is delivered. */
  idOf(provisional: string): string | undefined {
    return this.#folder.idOf(provisional) ?? undefined
  }

  /** Oldest first. */
  waiting(): KeptWrite[] {
    return this.#kept('waiting')
  }

  /** Oldest first. Each is kept until it is discarded, or an erasure covers it. */
  refused(): KeptWrite[] {
    return this.#kept('refused')
  }

  /** Deletes a write that waits or was refused. */
  discard(name: string): void {
    const places = [...this.#folder.places('refused'), ...this.#folder.places('waiting')]
    const place = places.find((one) => one.name === name)
    if (!place)
      throw new AsknownError('NOT_FOUND', 'No write has that name. See waiting() and refused().')
    this.#folder.remove(place)
  }

  /** Waits for the writes under way. What is queued stays for the next outbox on this folder. */
  async close(): Promise<void> {
    this.#closing.abort(new AsknownError('UNAVAILABLE', 'The outbox is closed. Open it again.'))
    clearTimeout(this.#timer)
    await this.#writes(() => {})
    await this.#deliveries(() => {})
  }

  /** If the token expires during a long delivery, continues with a new token. */
  async #deliverAll(): Promise<FlushReport> {
    const report = { delivered: 0, dropped: 0, refused: 0 }
    const parts = { folder: this.#folder, sender: this.#sender, clock: this.#clock }
    for (;;) {
      const before = report.delivered
      const token = await this.#interruptible.token()
      const flush = new Flush(parts, this.#interruptible, token)
      try {
        this.#patterns = await flush.deliverAll(report)
        return report
      } catch (error) {
        const isTurnedAway = error instanceof ServerError && error.status === 401
        if (!isTurnedAway || report.delivered === before) throw error
      }
    }
  }

  /** Sends a call that cannot be queued, after delivering all earlier writes. */
  async #ask(operation: string, request: unknown, envelope: Envelope): Promise<unknown> {
    const body = encodeFor(operation, request)
    if (await this.#writes(() => this.pending > 0)) await this.flush()
    const result = await this.#connection.post(operation, this.#withRealIds(body), {
      ...envelope,
      key: newKey(),
    })
    if (CHANGING_PATTERNS.includes(operation)) this.#patterns = (result as SecretPatterns).items
    if (ERASING.includes(operation) && this.#folder.places('refused').length > 0)
      await unlessFault(this.flush())
    return result
  }

  #kept(tray: Tray): KeptWrite[] {
    return this.#folder.places(tray).flatMap((place) => {
      const write = this.#folder.read(place)
      if (!write) return []
      const { operation, body, madeAt, refusal } = write
      return {
        name: place.name,
        operation,
        request: JSON.parse(body),
        madeAt: toIso(madeAt),
        ...refusal,
      }
    })
  }

  /** Undefined if the token function fails or times out, since the provider can be unreachable too. */
  async #tokenIfAny(): Promise<string | undefined> {
    let timer: NodeJS.Timeout | undefined
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), this.#timeoutMs)
    })
    return Promise.race([unlessFault(this.#hasty.token()), late]).finally(() => clearTimeout(timer))
  }

  async #sendOrKeep(write: Write, token: string | undefined, since: Instant): Promise<unknown> {
    // Backpressure: a backlog would never shrink if writes were queued faster than they are delivered.
    if (this.#deliveries.activeCount > 0 && this.pending > 0)
      await Promise.race([this.#deliveries(() => {}), sleep(YIELD)])
    const isNext = token !== undefined && this.pending === 0
    return (isNext && (await unlessFault(this.#send(write, token, since)))) || this.#keep(write)
  }

  /**
   * A proxy may delay this attempt for a long time, so the server must refuse it if the scope has been erased since our
   * last contact (`since`). If that happens while the caller is still waiting, the write is new and is retried.
   */
  async #send(write: Write, token: string, since: Instant): Promise<unknown> {
    const connection = this.#hasty.withToken(token)
    const post = (unerasedSince: string | undefined): Promise<unknown> =>
      connection.post(write.operation, this.#withRealIds(write.body), {
        ...write.envelope,
        unerasedSince,
      })
    if (this.#sender.isNew(token)) this.#sender.note(token, await connection.identity())
    try {
      return await post(toIso(since))
    } catch (error) {
      if (!(error instanceof ServerError && error.code === 'ERASED')) throw error
      const news = await fetchNews(connection, this.#clock, write.envelope)
      if (news && news.scopeErasedAt < since) throw error
      return post(news && toIso(news.scopeErasedAt + 1))
    }
  }

  #keep(whole: Write): unknown {
    expectValid(whole)
    const { write, redacted } = redactedCopy(whole, this.#patterns ?? [])
    const excess = write.isRedacted && orRefusal(() => expectValid(write))
    if (excess) {
      const cause =
        'The server is away, and the write cannot wait in the outbox, since it is invalid once its secrets are redacted.'
      throw new AsknownError(excess.code, `${cause} ${excess.message}`)
    }
    this.#folder.add(write)
    if (this.#pause === 0) this.#backOff()
    return provisionalResult(write, redacted)
  }

  #withRealIds(body: string): string {
    return withRealIds(body, (ticket) => this.#folder.idOf(ticket))
  }

  #backOff(): void {
    this.#pause = Math.min(Math.max(this.#pause * 2, RETRY.soonest), RETRY.latest)
    this.#flushIn(this.#pause)
  }

  /** Schedules a background flush and ignores its errors. A lasting failure shows in `pending`, `flush` and every read. */
  #flushIn(milliseconds: number): void {
    clearTimeout(this.#timer)
    if (this.#closing.signal.aborted) return
    this.#timer = setTimeout(() => this.flush().catch(() => {}), milliseconds).unref()
  }
}

const unchecked = z.unknown().optional()

/** `ServerConnection` validates the other options. */
const outboxOptions = z.strictObject({
  folder: path,
  url: unchecked,
  token: unchecked,
  timeout: unchecked,
  retries: unchecked,
  fetch: unchecked,
})
