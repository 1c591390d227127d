import type { Checkout } from '../../model/anchors/checkout.ts'
import {
  type EventDetail,
  type EventDraft,
  type SideEffects,
  splitDetail,
} from '../../model/audit/event.ts'
import { unfinished } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { Access } from '../../model/rules/access.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Rulebook } from '../../model/rules/rulebook.ts'
import type { Instant, Moment } from '../../model/time.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import { restoreFirst } from '../log/behind.ts'
import type { CurrentStore, Ledger } from '../log/ledger.ts'
import type { Recorder } from '../log/recorder.ts'
import { rulebookOf } from '../runtime/rulebook.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import { closePast, isPastOpen, momentAsked, type Times, tick } from '../runtime/tenant-clock.ts'
import type { Committer } from './committer.ts'
import type { Delivery } from './delivery.ts'
import { EventNotes } from './event-notes.ts'
import type { Mutation } from './mutation.ts'
import { inOwnTransaction } from './mutation.ts'
import type { Operation } from './operation.ts'

export interface Services {
  runtime: Runtime
  recorder: Recorder
  ledger: Ledger
  committer: Committer
}

export type Work<T> = (tables: Tables, now: Instant) => Promise<T>

/**
 * A read uses the time at which it started, unless its first flight took longer than this. It then takes the current
 * time, and repeats the queries that depend on the time.
 */
const CLOCK_SLACK_MS = 100

let calls = 0

/** One run of one operation, by one caller. It leaves an audit event whether it succeeds or fails. */
export class Call {
  readonly runtime: Runtime
  readonly recorder: Recorder
  readonly ledger: Ledger
  readonly caller: Caller
  /** The id of the call's audit event, and also of its bundle or receipt. */
  readonly id: string
  /** The call's sequence number within this process. */
  readonly number = ++calls
  readonly delivery: Delivery
  readonly operation: Operation
  readonly request: unknown
  /** What has been recorded so far for the call's audit events. */
  notes = new EventNotes()
  readonly #committer: Committer
  #present: Moment
  #store: Promise<CurrentStore> | undefined
  #access: Access | undefined
  #checkout: Checkout | undefined
  #committed = false
  #isLogged = false

  constructor(
    { runtime, recorder, ledger, committer }: Services,
    caller: Caller,
    {
      operation,
      request,
      delivery,
    }: { operation: Operation; request: unknown; delivery: Delivery },
  ) {
    this.runtime = runtime
    this.recorder = recorder
    this.ledger = ledger
    this.#committer = committer
    this.caller = caller
    this.id = runtime.newEventId()
    this.delivery = delivery
    this.operation = operation
    this.request = request
    const clock = runtime.clock()
    this.#present = { validAt: clock, knownAt: clock, clock }
  }

  get keys(): Keys {
    return contentsOf(this.runtime).keys
  }

  /** The known time of the call's latest transaction, used to stamp what the call records. */
  get now(): Instant {
    return this.#present.knownAt
  }

  /** The moment of the call's latest transaction. Dates, ages and expiry use its `clock`. */
  get present(): Moment {
    return this.#present
  }

  /** The caller's checkout, if the host named a folder inside a repository. */
  get checkout(): Checkout | undefined {
    const folder = this.caller.checkout
    if (folder !== undefined) this.#checkout ??= this.runtime.checkoutAround?.(folder)
    return this.#checkout
  }

  /** What the rules let the caller do, as the latest transaction of this call found them. */
  get access(): Access {
    if (!this.#access) throw new Error('The rules are known only inside a transaction.')
    return this.#access
  }

  /** What the caller may read. Shared memories cannot be cited or changed, so only read operations see them. */
  get clearance(): Clearance {
    return this.access.clearance({ shared: this.operation.permission === 'read' })
  }

  /** Runs `work` in a snapshot. `needs` gets the clock's time, and starts the queries that can share the first flight. */
  async read<T, Found = undefined>(
    work: (tables: Tables, now: Instant, found: Found) => Promise<T>,
    needs?: (queries: Queries, clock: Instant) => Promise<Found>,
  ): Promise<T> {
    const store = await this.#currentStore()
    let [clock, found] = [0, undefined as Found]
    const start = async (queries: Queries): Promise<void> => {
      clock = this.runtime.clock()
      if (needs) found = await needs(queries, clock)
    }
    return store.read(async (tables) => {
      const rulebook = await rulebookOf(this.runtime, this.caller.tenant, tables)
      // The first flight may have waited for a connection, while a memory or a grant expired.
      const later = this.runtime.clock()
      this.enter(tick(tables.state, later - clock > CLOCK_SLACK_MS ? later : clock), rulebook)
      return work(tables, this.now, found)
    }, start)
  }

  /**
   * Reads at the requested valid and known times. An answer about the past must never change, so a past `knownAt` that
   * is later than the last commit is closed first: the read waits for any write in progress, and later writes are
   * stamped after that time, whatever their own clocks say.
   */
  async readAt<T, Found = undefined>(
    times: Times,
    work: (tables: Tables, moment: Moment, found: Found) => Promise<T>,
    needs?: (queries: Queries, clock: Instant) => Promise<Found>,
  ): Promise<T> {
    const { knownAt } = times
    if (knownAt !== undefined) {
      const { clock } = this.runtime
      const store = await this.#currentStore()
      if (await store.read(async ({ state }) => isPastOpen(state, knownAt, clock())))
        await store.write(async ({ state }) => closePast(state, knownAt, clock()))
    }
    return this.read(
      async (tables, _, found) =>
        work(tables, await momentAsked(tables, times, this.#present), found),
      needs,
    )
  }

  /** Commits a change and this call's audit event atomically. */
  async submit<T>(mutation: Mutation<T>): Promise<T> {
    const result = await this.#committer.submit(this, mutation)
    this.#committed = true
    return result
  }

  /** Like `submit`, for a rare operation that interleaves reads and writes in its own transaction. */
  commit<T>(work: Work<T>): Promise<T> {
    return this.submit(inOwnTransaction((tables) => work(tables, this.now)))
  }

  /**
   * Commits a change that a restored store must replay: an erasure, or a change of rules. It runs only if the audit log
   * is writable, and the event is on disk when this returns.
   */
  async commitToLedger<T>(work: Work<T>): Promise<T> {
    const { tenant } = this.caller
    await this.recorder.drain(tenant)
    const result = await this.commit(async (tables, now) => {
      const done = await work(tables, now)
      // An emptied store has new keys, so a restored one could not read this entry of the ledger.
      if (tables.state.isEmptied) throw restoreFirst()
      return done
    })
    await this.recorder
      .settle(tenant)
      .catch(unfinished('The change is made, but the audit log does not have it yet'))
    return result
  }

  /** Adds details to the audit event. In a write, call this before the commit's work returns. */
  record(detail: EventDetail, effects: SideEffects = {}): void {
    this.notes = this.notes.with(detail, effects)
  }

  /** Like `record`, but starts a new event, for a call that does several things. */
  recordApart(detail: EventDetail): void {
    this.notes = this.notes.withAnother(detail)
  }

  /** Logs that these memories are about to be sent to a remote model. */
  async announce(memories: string[]): Promise<void> {
    const [own] = this.events('ok')
    const { purpose, token } = this.caller
    const events = splitDetail({ memories, how: 'sent', purpose, token }).map((detail) => ({
      ...(own as EventDraft),
      id: this.runtime.newEventId(),
      detail,
    }))
    await this.recorder.append(this.caller.tenant, events)
  }

  /** Drops the recorded details, after the work that they describe has failed. */
  discard(): void {
    this.notes = new EventNotes()
  }

  /**
   * Logs the call, unless its commit already has. Call this before a change outside the store, so that no change goes
   * unlogged. If that change then fails, a second event records the failure.
   */
  async finish(outcome: EventDraft['outcome'], lockTimeoutMs?: number): Promise<void> {
    if (this.#committed || (this.#isLogged && outcome === 'ok')) return
    await this.recorder.append(this.caller.tenant, this.events(outcome), lockTimeoutMs)
    this.#isLogged = true
  }

  /** Sets the call's time and access rules from a transaction. */
  enter(present: Moment, rulebook: Rulebook): void {
    this.#present = present
    this.#access = new Access(this.caller, rulebook, present.clock)
  }

  events(outcome: EventDraft['outcome']): EventDraft[] {
    const { actor, role, scope, purpose, token } = this.caller
    const { name: action, permission, shows = permission === 'read' } = this.operation
    const { clock: at } = this.#present
    const events: EventDraft[] = []
    for (const { detail, erasesNames, keepsRule } of this.notes.records) {
      const shown = (shows && outcome === 'ok' && Boolean(detail.memories?.length)) || undefined
      for (const part of splitDetail(Object.assign({}, detail, { shown, purpose, token }))) {
        const id = events.length === 0 && !this.#isLogged ? this.id : this.runtime.newEventId()
        events.push({
          id,
          at,
          action,
          outcome,
          actor,
          role,
          scope,
          detail: part,
          erasesNames,
          keepsRule,
        })
      }
    }
    return events
  }

  #currentStore(): Promise<CurrentStore> {
    this.#store ??= this.ledger.currentStore(this.caller.tenant, this.operation)
    return this.#store
  }
}
