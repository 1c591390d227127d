import QuickLRU from 'quick-lru'
import type { ChainLink, Head } from '../../model/audit/chain.ts'
import { headAt } from '../../model/audit/chain.ts'
import type { EventDraft } from '../../model/audit/event.ts'
import { unlessFault } from '../../model/errors.ts'
import type { AuditLog, LogTables } from '../../storage/audit/audit-log.ts'
import type { WriteOptions } from '../../storage/sql/database.ts'
import { RolledBack } from '../../storage/sql/rolled-back.ts'
import { Queues } from '../runtime/queues.ts'
import type { NameIds } from './append.ts'
import { appendEvents, callerKey, deliveriesIn, hasSideEffects, toLink } from './append.ts'

const KNOWN_TENANTS = 1000
const KNOWN_CALLERS = 10_000

/** The most calls in one append. Keeps the next caller's wait short. */
const MOST_CALLS = 512

export interface Appending {
  drafts: readonly EventDraft[]
  /** The number of the last store commit among the drafts, if they come from commits. */
  commit?: number | undefined
  lockTimeoutMs: number
}

interface Waiting extends Appending {
  since: number
  resolve(): void
  reject(error: unknown): void
}

const deadlineOf = ({ since, lockTimeoutMs }: Waiting): number => since + lockTimeoutMs

/**
 * Batches the events of all waiting calls into one append, with no sync to disk. It caches each chain's head and the
 * ids of recent callers, so that the usual append reads nothing first.
 */
export class Appender {
  readonly #log: AuditLog
  readonly #queues = new Queues<Waiting>((tenant, waiting) => this.#serve(tenant, waiting))
  // Both caches may be stale. The log checks them as part of the append.
  readonly #heads = new QuickLRU<string, Head>({ maxSize: KNOWN_TENANTS })
  readonly #ids = new QuickLRU<string, NameIds>({ maxSize: KNOWN_CALLERS })

  constructor(log: AuditLog) {
    this.#log = log
  }

  append(tenant: string, appending: Appending): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#queues.add(tenant, { ...appending, since: performance.now(), resolve, reject })
    })
  }

  /** Updates the cached head from a read that was made for another reason. */
  saw(tenant: string, head: Head): void {
    if (head.size > (this.#heads.get(tenant)?.size ?? 0)) this.#heads.set(tenant, head)
  }

  async #serve(tenant: string, waiting: Waiting[]): Promise<void> {
    const calls = waiting.splice(0, MOST_CALLS)
    const hastiest = calls.reduce((a, b) => (deadlineOf(b) < deadlineOf(a) ? b : a))
    const { lockTimeoutMs, since: waitingSince } = hastiest
    const options = { durable: false, lockTimeoutMs, waitingSince }
    const drafts = calls.flatMap((call) => call.drafts)
    const commit = Math.max(...calls.map((call) => call.commit ?? 0))
    try {
      if (!(await unlessFault(this.#appendByGuess(tenant, drafts, commit, options))))
        await this.#readAndAppend(tenant, drafts, commit, options)
      for (const call of calls) call.resolve()
    } catch (error) {
      const now = performance.now()
      const waitsOn = (call: Waiting): boolean =>
        error instanceof RolledBack && call !== hastiest && deadlineOf(call) > now
      waiting.unshift(...calls.filter(waitsOn))
      for (const call of calls) if (!waitsOn(call)) call.reject(error)
    }
  }

  async #appendByGuess(
    tenant: string,
    drafts: readonly EventDraft[],
    commit: number,
    options: WriteOptions,
  ): Promise<boolean> {
    const after = this.#heads.get(tenant)
    if (!after) return false
    let head = after
    const links: ChainLink[] = []
    for (const draft of drafts) {
      const ids = this.#ids.get(tenant + callerKey(draft))
      if (!ids || hasSideEffects(draft)) return false
      const next = toLink(head, draft, ids)
      links.push(next)
      head = headAt(next)
    }
    // Return the promise without awaiting it, so that the commit goes in the same flight.
    const append = async ({ events, deliveries }: LogTables) => {
      deliveries.add(deliveriesIn(drafts))
      return { isDone: events.appendIfUnmoved(after, links, commit).catch(() => false) }
    }
    if (!(await (await this.#log.write(tenant, append, options)).isDone)) return false
    this.#heads.set(tenant, head)
    return true
  }

  async #readAndAppend(
    tenant: string,
    drafts: readonly EventDraft[],
    commit: number,
    options: WriteOptions,
  ): Promise<void> {
    const append = (log: LogTables) => appendEvents(log, drafts, commit)
    const { head, links } = await this.#log.write(tenant, append, options)
    this.#heads.set(tenant, head)
    for (const [draft, { actor, scope }] of links)
      this.#ids.set(tenant + callerKey(draft), { actor, scope })
  }
}
