import { type EventDetail, type EventDraft, splitDetail } from '../../model/audit/event.ts'
import { unlessFault } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import type { Keys } from '../../model/keys.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { MemoryStore, Tables } from '../../storage/memory/memory-store.ts'
import type { Recorder } from '../audit/recorder.ts'
import type { Ledger } from '../govern/erasure/ledger.ts'
import type { Operation } from './operation.ts'
import { contentsOf, type Runtime } from './runtime.ts'

export interface Services {
  runtime: Runtime
  recorder: Recorder
  ledger: Ledger
}

type Work<T> = (tables: Tables, now: Instant) => Promise<T>

/** One run of one operation, by one caller. It leaves an event whatever the operation does. */
export class Call {
  readonly runtime: Runtime
  readonly recorder: Recorder
  readonly ledger: Ledger
  readonly caller: Caller
  /** The id of its event, which is also that of its bundle or receipt. */
  readonly id: string
  readonly #operation: Operation
  #now: Instant
  #detail: EventDetail = {}
  #erasesNames: LocalScope | undefined
  #committed = false

  constructor({ runtime, recorder, ledger }: Services, caller: Caller, operation: Operation) {
    this.runtime = runtime
    this.recorder = recorder
    this.ledger = ledger
    this.caller = caller
    this.id = runtime.newEventId()
    this.#operation = operation
    this.#now = runtime.clock()
  }

  get keys(): Keys {
    return contentsOf(this.runtime).keys
  }

  async read<T>(work: Work<T>): Promise<T> {
    const memory = await this.#memory()
    return memory.read(this.caller.tenant, (tables) => work(tables, this.#tick(tables)))
  }

  /**
   * A read of what was known at a time. What is read of the past never changes, so a past time that
   * no commit has gone beyond is first closed: a write under way is waited for, and any later one is
   * recorded after it, whatever its own clock says.
   */
  async readAt<T>(knownAt: Instant | undefined, work: Work<T>): Promise<T> {
    if (knownAt === undefined) return this.read(work)
    const isOpen = await this.read(
      async ({ state }, now) => state.lastCommitAt <= knownAt && knownAt <= now,
    )
    if (isOpen) {
      await (await this.#memory()).write(this.caller.tenant, async (tables) => {
        const closed = Math.min(knownAt + 1, this.#tick(tables))
        tables.state.lastCommitAt = Math.max(tables.state.lastCommitAt, closed)
      })
    }
    return this.read(work)
  }

  /** Runs `work` and commits its changes together with this call's event, or neither. */
  async commit<T>(work: Work<T>): Promise<T> {
    const { tenant } = this.caller
    const memory = await this.#memory()
    const { result, queued } = await memory.write(tenant, async (tables) => {
      const { state, outbox } = tables
      state.lastCommitAt = this.#tick(tables)
      const result = await work(tables, state.lastCommitAt)
      const queued = this.#events('ok').map((event) => ({ seq: ++state.lastEvent, event }))
      await outbox.insert(queued)
      return { result, queued }
    })
    this.#committed = true
    await this.recorder.forward(tenant, queued)
    return result
  }

  /** Sets what the event says. In a write, call it before the commit's work returns. */
  record(detail: EventDetail, erasesNames?: LocalScope): void {
    this.#detail = detail
    this.#erasesNames = erasesNames
  }

  /** Logs the call, unless its commit already has. */
  async finish(outcome: EventDraft['outcome'], patience?: number): Promise<void> {
    if (this.#committed) return
    await this.recorder.append(this.caller.tenant, this.#events(outcome), patience)
  }

  async #memory(): Promise<MemoryStore> {
    const caughtUp = this.ledger.catchUp(this.caller.tenant)
    await (this.#operation.despiteLog ? unlessFault(caughtUp) : caughtUp)
    return contentsOf(this.runtime).memory
  }

  /** Time never runs backwards: now is not before the tenant's last commit. */
  #tick({ state }: Tables): Instant {
    this.#now = Math.max(this.runtime.clock(), state.lastCommitAt)
    return this.#now
  }

  #events(outcome: EventDraft['outcome']): EventDraft[] {
    const { actor, role, scope } = this.caller
    return splitDetail(this.#detail).map((detail, part) => ({
      id: part === 0 ? this.id : this.runtime.newEventId(),
      at: this.#now,
      action: this.#operation.name,
      outcome,
      actor,
      role,
      scope,
      detail,
      erasesNames: this.#erasesNames,
    }))
  }
}
