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
  /** Where writes wait. It is created if need be, and serves one credential's identity. */
  folder: string
}

/** A write on disk. */
export interface KeptWrite {
  /** For `discard`. */
  name: string
  operation: string
  request: unknown
  madeAt: string
  /** Why the server turned it down, if it did. */
  code?: ErrorCode
  message?: string
}

/** After a failure the background waits, twice as long each time, from the first to the second. */
const RETRY = { soonest: 1000, latest: 60_000 }

/** A write that can wait on disk gives the server this long, unless `timeout` says otherwise. */
const TIMEOUT_MS = 10_000

const ERASING = ['forget', 'person.erase']

const CHANGING_PATTERNS = ['patterns.add', 'patterns.remove']

/** How often erasures are fetched for the refused writes, and the tenant's secret patterns. */
const WATCH = 600_000

/** How long a write waits for a delivery that is under way, before it joins the queue. */
const YIELD = 200

/**
 * Handles on a server whose writes wait on disk while it is away, and are then delivered exactly once
 * and in order.
 *
 * @example
 * const outbox = new Outbox({ url, token, folder: './outbox' })
 * await outbox.connect().remember('We deploy on Fridays')
 */
export class Outbox {
  readonly #folder: OutboxFolder
  readonly #connection: ServerConnection
  /** For the first try at a write. */
  readonly #hasty: ServerConnection
  readonly #sender: Sender
  readonly #clock = new ServerClock()
  readonly #timeoutMs: number
  /** Closing cuts a delivery short, which the next one repeats. */
  readonly #interruptible: ServerConnection
  /** The tenant's, if the token may list them. A pattern may be a secret, so none goes on disk. */
  #patterns: SecretPattern[] | undefined
  /** Writes take turns, so that none overtakes another. A delivery that hangs holds up none of them. */
  readonly #writes = pLimit(1)
  readonly #deliveries = pLimit(1)
  readonly #closing = new AbortController()
  #timer: NodeJS.Timeout | undefined
  /** Above 0 while the server is taken to be away. */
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

  /** A handle, as from `connect`. A write that has to wait gives `queued: true` and a provisional id. */
  connect(options: NarrowOptions = {}): Handle {
    const envelope = envelopeOf(options)
    return remoteHandle(async (operation, request) => {
      if (this.#closing.signal.aborted) throw this.#closing.signal.reason
      if (!canWait(operation)) return this.#ask(operation, request, envelope)
      const write = { ...toWrite(operation, request, envelope), ...this.#clock.stamp() }
      const since = this.#clock.lastHeard
      // The caller is whom the token stands for now, and not when the write has its turn.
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

  /** Delivers what waits, now. It fails if the server is away, and nothing is lost by that. */
  async flush(): Promise<FlushReport> {
    // However this ends, it sets the time of the next one.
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

  /** A token that expires during a long delivery gives way to the next. */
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

  /** Any other call comes after the writes that were made before it. */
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

  /** Undefined if the function that gives tokens is away, as the server may be. */
  async #tokenIfAny(): Promise<string | undefined> {
    let timer: NodeJS.Timeout | undefined
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), this.#timeoutMs)
    })
    return Promise.race([unlessFault(this.#hasty.token()), late]).finally(() => clearTimeout(timer))
  }

  async #sendOrKeep(write: Write, token: string | undefined, since: Instant): Promise<unknown> {
    // A backlog would never shrink if writes were queued faster than it is delivered.
    if (this.#deliveries.activeCount > 0 && this.pending > 0)
      await Promise.race([this.#deliveries(() => {}), sleep(YIELD)])
    const isNext = token !== undefined && this.pending === 0
    return (isNext && (await unlessFault(this.#send(write, token, since)))) || this.#keep(write)
  }

  /**
   * A proxy may hold this attempt back and pass it on much later, so it is valid only if the scope has
   * not been erased since the server was last heard. If it has, a caller who still waits tries again.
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
        'The server is away, and with marks in place of its secrets the write cannot wait.'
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

  /** Nobody waits for this. A failure that lasts shows in `pending`, `flush` and every read. */
  #flushIn(milliseconds: number): void {
    clearTimeout(this.#timer)
    if (this.#closing.signal.aborted) return
    this.#timer = setTimeout(() => this.flush().catch(() => {}), milliseconds).unref()
  }
}

const unchecked = z.unknown().optional()

/** `Connection` checks the others. */
const outboxOptions = z.strictObject({
  folder: path,
  url: unchecked,
  token: unchecked,
  timeout: unchecked,
  retries: unchecked,
  fetch: unchecked,
})
