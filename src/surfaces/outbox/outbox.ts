import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import * as z from 'zod'
import { path } from '../../core/address.ts'
import type { Handle } from '../../core/handle.ts'
import { createHandle } from '../../core/methods.ts'
import { AsknownError, type ErrorCode, isFault, unlessFault } from '../../model/errors.ts'
import { toIso } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import { envelopeOf, type NarrowOptions } from '../client/connect.ts'
import { Connection, type Envelope, type ServerOptions } from '../client/connection.ts'
import { encodeFor, newKey } from '../client/encode.ts'
import { Courier, type FlushReport } from './courier.ts'
import { OutboxFolder, type Shelf } from './folder.ts'
import { Sender } from './sender.ts'
import { canWait, provisionalResult, toWrite, type Write, withRealIds } from './write.ts'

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
const PATIENCE = 10_000

const ERASING = ['forget', 'person.erase']

/** How often erasures are fetched for the refused writes. */
const ERASURE_WATCH = 600_000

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
  readonly #connection: Connection
  /** For the first try at a write. */
  readonly #hasty: Connection
  readonly #sender: Sender
  readonly #courier: Courier
  /** Writes take turns, so that none overtakes another. A delivery that hangs holds up none of them. */
  readonly #writes = pLimit(1)
  readonly #deliveries = pLimit(1)
  readonly #closing = new AbortController()
  #timer: NodeJS.Timeout | undefined
  /** Above 0 while the server is taken to be away. */
  #pause = 0

  constructor(options: OutboxOptions) {
    const { folder } = validate(outboxOptions, options)
    this.#connection = new Connection(options)
    this.#hasty = new Connection({ ...options, timeout: options.timeout ?? PATIENCE, retries: 0 })
    this.#folder = new OutboxFolder(folder)
    this.#sender = new Sender(this.#folder, options.token)
    // Closing cuts a delivery short, which the next one repeats.
    const interruptible = new Connection(options, this.#closing.signal)
    this.#courier = new Courier(this.#folder, interruptible, this.#sender)
    this.#flushIn(0)
  }

  /** A handle, as from `connect`. A write that has to wait gives `queued: true` and a provisional id. */
  connect(options: NarrowOptions = {}): Handle {
    const envelope = envelopeOf(options)
    return createHandle(async (operation, request) => {
      if (this.#closing.signal.aborted) throw this.#closing.signal.reason
      if (!canWait(operation)) return this.#ask(operation, request, envelope)
      const write = toWrite(operation, request, { envelope, sender: this.#sender.mark })
      return this.#writes(() => this.#sendOrKeep(write))
    })
  }

  /** How many writes wait. */
  get pending(): number {
    return this.#folder.places('waiting').length
  }

  /** Delivers what waits, now. It fails if the server is away, and nothing is lost by that. */
  async flush(): Promise<FlushReport> {
    await this.#writes(() => {})
    return this.#deliveries(async () => {
      try {
        const report = await this.#courier.deliverAll()
        this.#folder.tidy()
        this.#pause = 0
        if (this.pending > 0) this.#flushIn(0)
        else if (this.#folder.places('refused').length > 0) this.#flushIn(ERASURE_WATCH)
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

  /** Any other call comes after the writes that were made before it. */
  async #ask(operation: string, request: unknown, envelope: Envelope): Promise<unknown> {
    const body = encodeFor(operation, request)
    if (await this.#writes(() => this.pending > 0)) await this.flush()
    const result = await this.#connection.post(operation, this.#withRealIds(body), {
      ...envelope,
      key: newKey(),
    })
    if (ERASING.includes(operation) && this.#folder.places('refused').length > 0)
      await unlessFault(this.flush())
    return result
  }

  #kept(shelf: Shelf): KeptWrite[] {
    return this.#folder.places(shelf).flatMap((place) => {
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

  async #sendOrKeep(write: Write): Promise<unknown> {
    // A backlog would never shrink if writes were queued faster than it is delivered.
    if (this.#deliveries.activeCount > 0 && this.pending > 0)
      await Promise.race([this.#deliveries(() => {}), sleep(YIELD)])
    if (this.pending === 0) {
      try {
        return await this.#hasty.post(
          write.operation,
          this.#withRealIds(write.body),
          write.envelope,
        )
      } catch (error) {
        if (!isFault(error)) throw error
      }
    }
    const result = provisionalResult(write)
    this.#folder.add(write)
    if (this.#pause === 0) this.#backOff()
    return result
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
