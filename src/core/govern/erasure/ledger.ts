import QuickLRU from 'quick-lru'
import { AsknownError, unlessFault } from '../../../model/errors.ts'
import { checkLog } from '../../audit/check.ts'
import { BRIEFLY, type Recorder, WRONG_LOG } from '../../audit/recorder.ts'
import { contentsOf, type Runtime } from '../../gate/runtime.ts'
import { ledgerSince, missedBy, replay, untrusted } from './replay.ts'
import { scrub } from './scrub.ts'

/** How many tenants are remembered as caught up. Checking one again does no harm. */
const KNOWN_TENANTS = 10_000

/**
 * The log is also the ledger of erasures and rules. Before a store serves a tenant, it repeats those
 * that it lacks, as it does when it is an old backup, and finishes any that a crash cut short.
 */
export class Ledger {
  readonly #runtime: Runtime
  readonly #recorder: Recorder
  readonly #caughtUp = new QuickLRU<string, Promise<void>>({ maxSize: KNOWN_TENANTS })

  constructor(runtime: Runtime, recorder: Recorder) {
    this.#runtime = runtime
    this.#recorder = recorder
  }

  catchUp(tenant: string): Promise<void> {
    let work = this.#caughtUp.get(tenant)
    if (!work) {
      work = this.#complete(tenant)
      work.catch(() => this.#caughtUp.delete(tenant))
      this.#caughtUp.set(tenant, work)
    }
    return work
  }

  /** A fault is left for the calls of the tenant that it concerns. */
  async catchUpAll(): Promise<void> {
    const { log, contents } = this.#runtime
    if (contents instanceof Error) return
    const lists = [log.tenantsWithLedger(), contents.memory.tenants({ awaitingScrub: true })]
    for (const tenants of await Promise.all(lists.map(unlessFault))) {
      for (const tenant of tenants ?? []) await unlessFault(this.catchUp(tenant))
    }
  }

  async #complete(tenant: string): Promise<void> {
    const runtime = this.#runtime
    const { memory, keys } = contentsOf(runtime)
    const state = await memory.read(tenant, async (tables) => tables.state)
    const entries = await runtime.log.read(tenant, async (log) => {
      // The right log is then most likely elsewhere, and may hold erasures that the store lacks.
      if (runtime.isLogApart && !(await log.events.includes(state.anchor)))
        throw new AsknownError('CORRUPT', WRONG_LOG)
      return ledgerSince(log, state.anchor)
    })
    const missed =
      entries.length > 0 ? await memory.read(tenant, (tables) => missedBy(tables, entries)) : []
    if (missed.length > 0) {
      // Nothing is destroyed on the word of a log that has been edited.
      const { at } = await checkLog(runtime.log, tenant)
      if (at !== undefined) untrusted(at)
      await memory.write(tenant, (tables) => replay(tables, missed, (of) => keys.seal(tenant, of)))
    } else if (state.erasures === state.scrubbedErasures) {
      return
    }
    // After a restore the scrub is worth a wait. Otherwise its own process may be at it just now.
    const patience = missed.length > 0 ? undefined : BRIEFLY
    await unlessFault(scrub({ runtime, recorder: this.#recorder }, tenant, patience))
  }
}
