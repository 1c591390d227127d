import {
  type EventDetail,
  type EventDraft,
  type SideEffects,
  splitDetail,
  storedBy,
} from '../../model/audit/event.ts'
import { unlessEmpty } from '../../model/collections.ts'
import { unfinished } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import type { Keys } from '../../model/keys.ts'
import { Access } from '../../model/rules/access.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Instant, Moment } from '../../model/time.ts'
import type { Writer } from '../../model/trust/writer.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { commitNumber } from '../../storage/memory/tenants.ts'
import type { Checkout } from '../anchors/checkout.ts'
import type { Recorder } from '../audit/recorder.ts'
import { expectNoErasureSince } from '../govern/erasure/erasures.ts'
import { rulebookOf } from '../govern/rules/book.ts'
import { admitWriter } from '../govern/trust/writers.ts'
import { restoreFirst } from '../ledger/behind.ts'
import type { CurrentStore, Ledger } from '../ledger/ledger.ts'
import { revisionsIn } from '../ledger/revisions.ts'
import type { Workers } from '../work/workers.ts'
import { type Delivery, once } from './delivery.ts'
import type { Operation } from './operation.ts'
import { contentsOf, type Runtime } from './runtime.ts'
import { closePast, isPastOpen, momentAsked, stamp, type Times, tick } from './tenant-clock.ts'

export interface Services {
  runtime: Runtime
  recorder: Recorder
  ledger: Ledger
  workers: Workers
}

export type Work<T> = (tables: Tables, now: Instant) => Promise<T>

interface EventRecord extends SideEffects {
  detail: EventDetail
}

/** One run of one operation, by one caller. It leaves an event whatever the operation does. */
export class Call {
  readonly runtime: Runtime
  readonly recorder: Recorder
  readonly ledger: Ledger
  readonly workers: Workers
  readonly caller: Caller
  /** The id of its event, which is also that of its bundle or receipt. */
  readonly id: string
  readonly delivery: Delivery
  readonly #operation: Operation
  readonly #request: unknown
  #present: Moment
  #store: Promise<CurrentStore> | undefined
  #access: Access | undefined
  #writer: Writer | undefined
  #checkout: Checkout | undefined
  #records: EventRecord[] = [{ detail: {} }]
  #committed = false
  #isLogged = false

  constructor(
    { runtime, recorder, ledger, workers }: Services,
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
    this.workers = workers
    this.caller = caller
    this.id = runtime.newEventId()
    this.delivery = delivery
    this.#operation = operation
    this.#request = request
    const clock = runtime.clock()
    this.#present = { validAt: clock, knownAt: clock, clock }
  }

  get keys(): Keys {
    return contentsOf(this.runtime).keys
  }

  /** The known time of its latest transaction, with which that stamps what it records. */
  get now(): Instant {
    return this.#present.knownAt
  }

  /** The moment of its latest transaction. Dates, ages and expiry go by its `clock`. */
  get present(): Moment {
    return this.#present
  }

  /** The caller's files, if the host has named a folder and that is in a repository. */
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

  /** What it may read. What is shared with it cannot be cited or changed, so only a read sees that. */
  get clearance(): Clearance {
    return this.access.clearance({ shared: this.#operation.permission === 'read' })
  }

  /** Inside the commit of a write, its writer with today's status. An owner is none. */
  get writer(): Writer | undefined {
    return this.#writer
  }

  async read<T>(work: Work<T>): Promise<T> {
    const store = await this.#currentStore()
    return store.read(async (tables) => {
      await this.#enter(tables, tick(tables.state, this.runtime.clock()))
      return work(tables, this.now)
    })
  }

  /**
   * A read at the moment that a question names. What is read of the past never changes, so a past
   * time that no commit has gone beyond is first closed: a write under way is waited for, and any
   * later one is recorded after it, whatever its own clock says.
   */
  async readAt<T>(times: Times, work: (tables: Tables, moment: Moment) => Promise<T>): Promise<T> {
    const { knownAt } = times
    if (knownAt !== undefined) {
      const { clock } = this.runtime
      const store = await this.#currentStore()
      if (await store.read(async ({ state }) => isPastOpen(state, knownAt, clock())))
        await store.write(async ({ state }) => closePast(state, knownAt, clock()))
    }
    return this.read(async (tables) =>
      work(tables, await momentAsked(tables, times, this.#present)),
    )
  }

  /** Runs `work` and commits its changes together with this call's event, or neither. */
  async commit<T>(work: Work<T>): Promise<T> {
    const { tenant } = this.caller
    const store = await this.#currentStore()
    const { result, ...committed } = await store.write(async (tables) => {
      const { state, outbox } = tables
      const first = commitNumber(state)
      await this.#enter(tables, await stamp(tables, this.runtime.clock()))
      for (const since of [this.delivery.madeAt, this.delivery.unerasedSince])
        if (since !== undefined) await expectNoErasureSince(this, tables, since)
      const result = await this.#once(tables, async () => {
        if (this.#operation.permission === 'write' && !this.caller.oversees)
          this.#writer = await admitWriter(this, tables)
        return work(tables, this.now)
      })
      const written = this.#records.flatMap(({ detail }) => storedBy(detail))
      const revisions = unlessEmpty(await revisionsIn(tables, new Set(written)))
      if (revisions) (this.#records[0] as EventRecord).detail.revisions = revisions
      const queued = this.#events('ok').map((event) => ({ seq: ++state.lastEvent, event }))
      await outbox.insert(queued)
      return { result, queued, first, state }
    })
    this.#committed = true
    this.workers.embedding?.nudge(tenant)
    if (committed.state.awaitsExtraction) this.workers.extraction?.nudge(tenant)
    await this.recorder.forward(tenant, committed)
    return result
  }

  /**
   * A commit that an older store must repeat: an erasure, or a change of rules. It is made only if
   * the log can take its event, and that is on disk when this returns.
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

  /** Adds to what the event says. In a write, call it before the commit's work returns. */
  record(detail: EventDetail, effects: SideEffects = {}): void {
    const last = this.#records.pop()
    this.#records.push({ ...last, ...effects, detail: { ...last?.detail, ...detail } })
  }

  /** As `record`, for a call that does several things: each gets an event of its own. */
  recordApart(detail: EventDetail): void {
    const earlier = this.#records.filter((record) => Object.keys(record.detail).length > 0)
    this.#records = [...earlier, { detail }]
  }

  /** Logs that these memories are about to leave the machine, for a model. */
  async announce(memories: string[]): Promise<void> {
    const [own] = this.#events('ok')
    const { purpose, token } = this.caller
    const events = splitDetail({ memories, how: 'sent', purpose, token }).map((detail) => ({
      ...(own as EventDraft),
      id: this.runtime.newEventId(),
      detail,
    }))
    await this.recorder.append(this.caller.tenant, events)
  }

  /** Forgets what was recorded of work that did not happen. */
  discard(): void {
    this.#records = [{ detail: {} }]
  }

  /**
   * Logs the call, unless its commit already has. A change outside the store comes after this, so
   * that none is made unlogged; if it then fails, a second event says so.
   */
  async finish(outcome: EventDraft['outcome'], lockTimeoutMs?: number): Promise<void> {
    if (this.#committed || (this.#isLogged && outcome === 'ok')) return
    await this.recorder.append(this.caller.tenant, this.#events(outcome), lockTimeoutMs)
    this.#isLogged = true
  }

  #once<T>(tables: Tables, work: () => Promise<T>): Promise<T> {
    const { key } = this.delivery
    if (key === undefined) return work()
    const request = [this.#operation.name, this.#request]
    const recorded = (): EventDetail[] => this.#records.map(({ detail }) => detail)
    return once(this, tables, { key, request, work, recorded })
  }

  #currentStore(): Promise<CurrentStore> {
    const { despiteLog = false } = this.#operation
    this.#store ??= this.ledger.currentStore(this.caller.tenant, { despiteLog })
    return this.#store
  }

  async #enter(tables: Tables, present: Moment): Promise<void> {
    this.#present = present
    const rulebook = await rulebookOf(this.runtime, this.caller.tenant, tables)
    this.#access = new Access(this.caller, rulebook, present.clock)
  }

  #events(outcome: EventDraft['outcome']): EventDraft[] {
    const { actor, role, scope, purpose, token } = this.caller
    const { name: action, permission, shows = permission === 'read' } = this.#operation
    const parts = this.#records.flatMap(({ detail, ...effects }) => {
      const shown = (shows && outcome === 'ok' && Boolean(detail.memories?.length)) || undefined
      return splitDetail({ ...detail, shown, purpose, token }).map((part) => ({
        ...effects,
        detail: part,
      }))
    })
    return parts.map((part, at) => {
      const id = at === 0 && !this.#isLogged ? this.id : this.runtime.newEventId()
      return { ...part, id, at: this.#present.clock, action, outcome, actor, role, scope }
    })
  }
}
