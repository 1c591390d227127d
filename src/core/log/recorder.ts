import type { Head } from '../../model/audit/chain.ts'
import type { EventDraft } from '../../model/audit/event.ts'
import { AsknownError, isFault, messageOf, unlessFault } from '../../model/errors.ts'
import type { QueuedEvent } from '../../storage/memory/outbox.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import { LOCK_TIMEOUT_MS } from '../../storage/sql/database.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import { appendQueued } from './append.ts'
import { Appender } from './appender.ts'
import { type LedgerEntry, ledgerSince } from './entries.ts'
import { lacksAny } from './lacking.ts'

/** The outbox is settled once per this many events, which amortises the log's disk sync. */
const EVENTS_PER_SETTLE = 256

/** The lock timeout, in milliseconds, for work that can be left for later. */
export const BRIEFLY = 250

export const WRONG_LOG =
  'The audit log is not the one that this store has been writing to. Give its location, or put it ' +
  'back. If it is lost for good, an owner can go on with this one by "audit adopt".'

export interface Committed {
  queued: readonly QueuedEvent[]
  /** The first number that the commit took. Some of its numbers belong to no event. */
  first: number
  state: TenantState
}

interface Drained {
  /** The last outbox entry that the log now has on disk. */
  through: number
  head: Head
  /** The log head that the store had recorded at that time. */
  logHead: Head
}

/**
 * Writes events to the audit log. A read's event is appended directly. A write's event is committed to the store's
 * outbox, forwarded to the log at once, and removed from the outbox only when the log has it on disk.
 */
export class Recorder {
  readonly #runtime: Runtime
  readonly #appender: Appender
  readonly #unsettled = new Set<string>()

  constructor(runtime: Runtime) {
    this.#runtime = runtime
    this.#appender = new Appender(runtime.log)
  }

  /** The number of the tenant's last commit, according to the log. */
  async lastCommit(tenant: string): Promise<number> {
    const { head, lastCommit } = await this.#runtime.log.glance(tenant, ({ events }) =>
      events.progress(),
    )
    this.#appender.saw(tenant, head)
    return lastCommit
  }

  /** Logs a read or a refusal. If this fails, so must the call. */
  async append(
    tenant: string,
    drafts: readonly EventDraft[],
    lockTimeoutMs = LOCK_TIMEOUT_MS,
  ): Promise<void> {
    try {
      await this.#appender.append(tenant, { drafts, lockTimeoutMs })
    } catch (cause) {
      if (!isFault(cause)) throw cause
      const message = `The call could not be logged, so it is not answered. ${messageOf(cause)}`
      throw new AsknownError('UNAVAILABLE', message, { cause })
    }
  }

  /** Forwards a commit's events to the log. A fault loses nothing, since the outbox keeps them. */
  async forward(tenant: string, { queued, first, state }: Committed): Promise<void> {
    this.#unsettled.add(tenant)
    // Around an erasure of names, events must reach the log in commit order. A late earlier event would restore the
    // erased names, and an early later event would lose its own.
    await unlessFault<unknown>(
      state.lastNameErasure > state.scrubbedErasures
        ? this.drain(tenant, BRIEFLY)
        : this.#appender.append(tenant, {
            drafts: queued.map(({ event }) => event),
            commit: queued.at(-1)?.seq,
            lockTimeoutMs: BRIEFLY,
          }),
    )
    const round = (number: number): number => Math.floor(number / EVENTS_PER_SETTLE)
    if (round(first - 1) < round(state.lastEvent)) await unlessFault(this.settle(tenant, BRIEFLY))
  }

  /**
   * Appends every outbox event to the log and syncs it, with no lock on the store. Throws if the log does not contain
   * the store's log head, so that the events are kept for the right log.
   */
  async drain(tenant: string, lockTimeoutMs?: number): Promise<Drained> {
    const { memory } = contentsOf(this.#runtime)
    for (let through = 0; ; ) {
      const { queued, logHead } = await memory.read(tenant, async ({ outbox, state }) => ({
        queued: await outbox.after(through, EVENTS_PER_SETTLE),
        logHead: state.logHead,
      }))
      const head = await this.#runtime.log.write(
        tenant,
        async (log) => {
          if (!(await log.events.includes(logHead))) throw new AsknownError('CORRUPT', WRONG_LOG)
          await appendQueued(log, queued)
          log.deliveries.dropOld(this.#runtime.clock())
          await log.events.markSynced()
          return log.events.head()
        },
        { lockTimeoutMs },
      )
      through = queued.at(-1)?.seq ?? through
      if (queued.length < EVENTS_PER_SETTLE) return { through, head, logHead }
    }
  }

  /**
   * Drains and empties the outbox, and advances the store's log head. Entries before the log head are never replayed,
   * so the head does not move while the store lacks any of them.
   */
  async settle(tenant: string, lockTimeoutMs?: number): Promise<void> {
    const { memory, keys } = contentsOf(this.#runtime)
    const { through, head, logHead } = await this.drain(tenant, lockTimeoutMs)
    const { entries, lastCommit } = await this.#runtime.log.read(tenant, async (log) => ({
      entries: await ledgerSince(log, logHead, keys),
      lastCommit: (await log.events.progress()).lastCommit,
    }))
    const settle = async (tables: Tables): Promise<void> => {
      const { outbox, state } = tables
      if (state.lastEvent < lastCommit || !(await showsAll(tables, entries, logHead))) return
      await outbox.removeThrough(through)
      if (head.size > state.logHead.size) state.logHead = head
    }
    await memory.write(tenant, settle, { durable: false, lockTimeoutMs })
  }

  /** Settles the tenants that this process wrote to. The next writer, or `verify`, drains anything left. */
  async close(): Promise<void> {
    for (const tenant of this.#unsettled) await unlessFault(this.settle(tenant, BRIEFLY))
  }
}

/** Whether the store is known to have applied these ledger entries, which were read starting at `logHead`. */
async function showsAll(
  tables: Tables,
  entries: readonly LedgerEntry[],
  logHead: Head,
): Promise<boolean> {
  // An entry that is still in the outbox was committed by this store itself.
  const queued = new Set((await tables.outbox.all()).map(({ event }) => event.id))
  const others = entries.filter(({ id }) => !queued.has(id))
  if (others.length === 0) return true
  // If the log head has changed meanwhile, the store may have gone back to before the entries that were read.
  return tables.state.logHead.hash === logHead.hash && !(await lacksAny(tables, others))
}
