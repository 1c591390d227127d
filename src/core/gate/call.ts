import { type EventDetail, type EventDraft, splitDetail } from '../../model/audit/event.ts'
import type { Caller } from '../../model/identity.ts'
import type { Keys } from '../../model/keys.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Recorder } from '../audit/recorder.ts'
import { contentsOf, type Runtime } from './runtime.ts'

type Work<T> = (tables: Tables, now: Instant) => Promise<T>

/** One run of one operation, by one caller. It leaves an event whatever the operation does. */
export class Call {
  readonly runtime: Runtime
  readonly recorder: Recorder
  readonly caller: Caller
  /** The id of its event, which is also that of its bundle or receipt. */
  readonly id: string
  readonly #action: string
  #now: Instant
  #detail: EventDetail = {}
  #erasesNames: LocalScope | undefined
  #committed = false

  constructor(runtime: Runtime, recorder: Recorder, caller: Caller, action: string) {
    this.runtime = runtime
    this.recorder = recorder
    this.caller = caller
    this.id = runtime.newEventId()
    this.#action = action
    this.#now = runtime.clock()
  }

  get keys(): Keys {
    return contentsOf(this.runtime).keys
  }

  read<T>(work: Work<T>): Promise<T> {
    const { memory } = contentsOf(this.runtime)
    return memory.read(this.caller.tenant, (tables) => work(tables, this.#tick(tables)))
  }

  /** Runs `work` and commits its changes together with this call's event, or neither. */
  async commit<T>(work: Work<T>): Promise<T> {
    const { tenant } = this.caller
    const { result, queued } = await contentsOf(this.runtime).memory.write(
      tenant,
      async (tables) => {
        const { state, outbox } = tables
        state.lastCommitAt = this.#tick(tables)
        const result = await work(tables, state.lastCommitAt)
        const queued = this.#events('ok').map((event) => ({ seq: ++state.lastEvent, event }))
        await outbox.insert(queued)
        return { result, queued }
      },
    )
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
      action: this.#action,
      outcome,
      actor,
      role,
      scope,
      detail,
      erasesNames: this.#erasesNames,
    }))
  }
}
