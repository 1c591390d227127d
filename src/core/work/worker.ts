import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { AsknownError } from '../../model/errors.ts'
import { waitAskedBy } from '../models/failure.ts'
import { isTimeUp, within } from '../models/timeout.ts'

export interface WorkProgress {
  /** How many memories wait. */
  pending: number
  /** A watermark that covers all the work queued so far. */
  last: number
}

/** Background work on a tenant's memories. Its progress is saved in the store. */
export interface Job {
  /** The tenants that may have pending work. */
  tenants(): Promise<string[]>
  /** Loads whatever `progress` needs to be accurate. */
  prepare?(signal: AbortSignal): Promise<void>
  /** With `upTo` set to an earlier `last`, ignores the work queued since. */
  progress(tenant: string, upTo?: number): Promise<WorkProgress>
  /** Does and commits one batch. Returns `later` if the budget is used up. */
  step(tenant: string, signal: AbortSignal): Promise<'later' | undefined>
}

export interface WorkReport {
  /** How many memories the call got through, and how many still wait. */
  done: number
  pending: number
}

export interface Draining {
  onProgress?: ((report: WorkReport) => void) | undefined
  /** Throw if work is postponed because the budget is used up. */
  isStrict?: boolean
  /** Return at once, without calling the model, if no work is known to be pending. */
  ifPending?: boolean
}

/** The bounds of the exponential backoff after a failure, in milliseconds. */
const RETRY = { soonest: 1000, latest: 300_000 }

const MOST_PAUSES = 3

const PUT_OFF =
  "Work waits, since the day's budget for models is used up. Raise models.budget, or wait."
const CLOSED = 'The store is closed. Open it again.'

/** Runs a job: in the background after each write, or when it is told to. */
export class Worker {
  readonly #job: Job
  readonly #isInBackground: boolean
  readonly #turn = pLimit(1)
  readonly #closing = new AbortController()
  /** The tenants to check in the background. Many writes coalesce into one entry. */
  readonly #due = new Set<string>()
  /** The tenants to check again after a delay. */
  readonly #postponed = new Map<string, NodeJS.Timeout>()
  #timer: NodeJS.Timeout | undefined
  #isBusy = false
  #pause = 0

  constructor(job: Job, { background }: { background: boolean }) {
    this.#job = job
    this.#isInBackground = background
  }

  /** Resumes the work that earlier processes left unfinished. */
  async resume(): Promise<void> {
    if (this.#isInBackground) for (const tenant of await this.#job.tenants()) this.nudge(tenant)
  }

  nudge(tenant: string): void {
    if (!this.#isInBackground) return
    this.#due.add(tenant)
    this.#schedule()
  }

  /** Does the work that is pending now, or as much of it as the time allows. */
  drain(milliseconds = Infinity, options: Draining = {}): Promise<WorkReport> {
    return this.#drain(milliseconds, options).catch((error: unknown) => {
      // If closing interrupted a read, report the closing instead of a database error.
      this.#closing.signal.throwIfAborted()
      throw error
    })
  }

  async #drain(
    milliseconds: number,
    { onProgress, isStrict, ifPending }: Draining,
  ): Promise<WorkReport> {
    const { signal } = this.#closing
    if (signal.aborted) throw signal.reason
    const tenants = await this.#job.tenants()
    let before = await this.#pendingOf(tenants)
    if (ifPending && reportOf(before, before).pending === 0) return reportOf(before, before)
    const work = async (inner: AbortSignal): Promise<void> => {
      await patiently(async () => this.#job.prepare?.(inner), inner)
      before = await this.#pendingOf(tenants)
      const now = new Map(before)
      for (const [tenant, { last }] of before) {
        while (await patiently(() => this.#advance(tenant, inner, { upTo: last, isStrict }), inner))
          onProgress?.(reportOf(before, now.set(tenant, await this.#job.progress(tenant, last))))
      }
    }
    if (milliseconds > 0) {
      await within(milliseconds, work, { outer: signal }).catch((error: unknown) => {
        if (!isTimeUp(error)) throw error
      })
    }
    const { done } = reportOf(before, await this.#pendingOf(tenants, before))
    return { ...reportOf(before, await this.#pendingOf(tenants)), done }
  }

  /** Aborts the current step. The next process repeats it. */
  async close(): Promise<void> {
    this.#closing.abort(new AsknownError('UNAVAILABLE', CLOSED))
    for (const timer of [this.#timer, ...this.#postponed.values()]) clearTimeout(timer)
    await this.#turn(() => {})
  }

  async #pendingOf(
    tenants: readonly string[],
    earlier?: Map<string, WorkProgress>,
  ): Promise<Map<string, WorkProgress>> {
    const all = new Map<string, WorkProgress>()
    for (const tenant of tenants)
      all.set(tenant, await this.#job.progress(tenant, earlier?.get(tenant)?.last))
    return all
  }

  /** Runs one step if work is pending, and returns whether it did. */
  #advance(
    tenant: string,
    signal: AbortSignal,
    { upTo, isStrict }: { upTo?: number; isStrict?: boolean | undefined },
  ): Promise<boolean> {
    return this.#turn(async () => {
      signal.throwIfAborted()
      const { pending } = await this.#job.progress(tenant, upTo)
      if (pending === 0) return false
      if ((await this.#job.step(tenant, signal)) !== 'later') return true
      this.#postpone(tenant)
      if (isStrict) throw new AsknownError('UNAVAILABLE', PUT_OFF)
      return false
    })
  }

  #postpone(tenant: string): void {
    if (this.#postponed.has(tenant)) return
    const again = (): void => {
      this.#postponed.delete(tenant)
      this.nudge(tenant)
    }
    this.#postponed.set(tenant, setTimeout(again, RETRY.latest).unref())
  }

  #schedule(): void {
    if (this.#isBusy || this.#due.size === 0 || this.#closing.signal.aborted) return
    this.#isBusy = true
    this.#timer = setTimeout(() => void this.#runDue(), this.#pause)
    // A pending retry must not keep the process alive.
    if (this.#pause > 0) this.#timer.unref()
  }

  /** Round-robin, one step per tenant, so that one tenant's import does not starve the others. */
  async #runDue(): Promise<void> {
    let hasFailed = false
    let asked = 0
    for (const tenant of [...this.#due]) {
      this.#due.delete(tenant)
      // Nobody waits for this. A failure shows in `doctor`, `ready` and each bundle's `degraded`.
      const hasMore = await this.#advance(tenant, this.#closing.signal, {}).catch(
        (error: unknown) => {
          asked = waitAskedBy(error) ?? 0
          hasFailed = true
          return true
        },
      )
      if (hasMore) this.#due.add(tenant)
      if (hasFailed) break
    }
    const later = Math.min(Math.max(this.#pause * 2, RETRY.soonest), RETRY.latest)
    this.#pause = hasFailed ? Math.max(later, asked) : 0
    this.#isBusy = false
    this.#schedule()
  }
}

/** Retries after the delay that a provider asks for, unless the delay is too long or there are too many retries. */
async function patiently<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let pauses = 0; ; pauses++) {
    try {
      return await work()
    } catch (error) {
      const wait = waitAskedBy(error) ?? 0
      if (wait === 0 || wait > RETRY.latest || pauses === MOST_PAUSES) throw error
      await sleep(wait, undefined, { signal })
    }
  }
}

function reportOf(before: Map<string, WorkProgress>, now: Map<string, WorkProgress>): WorkReport {
  const report = { done: 0, pending: 0 }
  for (const [tenant, { pending }] of now) {
    report.done += Math.max(0, (before.get(tenant)?.pending ?? 0) - pending)
    report.pending += pending
  }
  return report
}
