import QuickLRU from 'quick-lru'
import { AsknownError, unlessFault } from '../../model/errors.ts'
import type { Needs } from '../../storage/memory/memory-store.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { WriteOptions } from '../../storage/sql/database.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import type { Recorder } from './recorder.ts'

/** The cache size for tenants that are caught up. Catching up again is harmless. */
const KNOWN_TENANTS = 10_000

type Work<T> = (tables: Tables) => Promise<T>

/** One tenant's store, whose transactions include every commit that the log had when this object was created. */
export interface CurrentStore {
  read<T>(work: Work<T>, needs?: Needs): Promise<T>
  write<T>(work: Work<T>, options?: WriteOptions & { needs?: Needs }): Promise<T>
}

const BEHIND = Symbol('behind')

/**
 * The audit log is also a ledger of erasures, revocations and rule changes. Before serving a tenant, a store replays
 * the entries that it lacks: at the first call, and whenever it has gone back in time under a running process, as after
 * a rollback or a failover. Only the log can reveal that, so each call or group commit reads the log once. Replay is
 * per tenant, so opening a store costs the same with any number of tenants.
 */
export class Ledger {
  readonly #runtime: Runtime
  readonly #recorder: Recorder
  readonly #repeatMissed: (tenant: string) => Promise<void>
  readonly #caughtUp = new QuickLRU<string, Promise<void>>({ maxSize: KNOWN_TENANTS })
  /** The tenants that were served while the log was unavailable. */
  readonly #unwatched = new Set<string>()

  constructor(
    runtime: Runtime,
    recorder: Recorder,
    repeatMissed: (tenant: string) => Promise<void>,
  ) {
    this.#repeatMissed = repeatMissed
    this.#runtime = runtime
    this.#recorder = recorder
  }

  /** With `despiteLog`, a store that cannot catch up is returned as it is. */
  async currentStore(
    tenant: string,
    { despiteLog }: { despiteLog?: boolean } = {},
  ): Promise<CurrentStore> {
    const catchingUp = async (): Promise<boolean> => {
      const work = this.catchUp(tenant).then(() => true)
      return (await (despiteLog ? unlessFault(work) : work)) ?? false
    }
    let lastCommit = await this.#lastCommit(tenant)
    if (!(await catchingUp())) lastCommit = 0
    const { memory } = contentsOf(this.#runtime)

    const guarded = async <T>(
      transact: (work: Work<T | typeof BEHIND>) => Promise<T | typeof BEHIND>,
      work: Work<T>,
    ): Promise<T> => {
      for (let tries = 0; tries < 2; tries++) {
        const result = await transact(async (tables) =>
          tables.state.lastEvent < lastCommit ? BEHIND : work(tables),
        )
        if (result !== BEHIND) return result
        this.#caughtUp.delete(tenant)
        if (!(await catchingUp())) lastCommit = 0
      }
      throw new AsknownError(
        'UNAVAILABLE',
        'The store keeps falling behind its audit log. Try again.',
      )
    }
    return {
      read: (work, needs) => guarded((checked) => memory.read(tenant, checked, needs), work),
      write: (work, options) => guarded((checked) => memory.write(tenant, checked, options), work),
    }
  }

  /** Runs once per tenant, and again if the store is found to be behind. */
  catchUp(tenant: string): Promise<void> {
    let work = this.#caughtUp.get(tenant)
    if (!work) {
      work = this.#repeatMissed(tenant)
      work.catch(() => this.#caughtUp.delete(tenant))
      this.#caughtUp.set(tenant, work)
    }
    return work
  }

  /** Ignores faults. The affected tenant's next call reports them. */
  async catchUpAll(): Promise<void> {
    const { log, contents } = this.#runtime
    if (contents instanceof Error) return
    const lists = [log.tenantsWithLedger(), contents.memory.tenants({ awaitingScrub: true })]
    for (const tenants of await Promise.all(lists.map(unlessFault))) {
      for (const tenant of tenants ?? []) await unlessFault(this.catchUp(tenant))
    }
  }

  /** Writes continue while the log is unavailable. Once it is back, the tenant catches up again in full. */
  async #lastCommit(tenant: string): Promise<number> {
    const last = await unlessFault(this.#recorder.lastCommit(tenant))
    if (last === undefined) this.#unwatched.add(tenant)
    else if (this.#unwatched.delete(tenant)) this.#caughtUp.delete(tenant)
    return last ?? 0
  }
}
