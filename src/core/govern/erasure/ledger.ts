import QuickLRU from 'quick-lru'
import type { Head } from '../../../model/audit/chain.ts'
import { parseDetail } from '../../../model/audit/event.ts'
import { AsknownError, unlessFault } from '../../../model/errors.ts'
import type { Instant } from '../../../model/time.ts'
import { BRIEFLY, type Recorder, WRONG_LOG } from '../../audit/recorder.ts'
import { checkLog } from '../../audit/verify.ts'
import { contentsOf, type Runtime } from '../../gate/runtime.ts'
import { erase, withDerived } from './erase.ts'
import { oweScrub, scrub } from './scrub.ts'

interface LoggedErasure {
  at: Instant
  ids: string[]
  definitions: string[]
  block: boolean
}

/** How many tenants are remembered as caught up. Checking one again does no harm. */
const KNOWN_TENANTS = 10_000

/**
 * The log is also the ledger of erasures. Before a store serves a tenant, it repeats those that it
 * lacks, as it does when it is an old backup, and finishes any that a crash cut short.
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
    const lists = [log.tenantsWithErasures(), contents.memory.tenants({ awaitingScrub: true })]
    for (const tenants of await Promise.all(lists.map(unlessFault))) {
      for (const tenant of tenants ?? []) await unlessFault(this.catchUp(tenant))
    }
  }

  async #complete(tenant: string): Promise<void> {
    const runtime = this.#runtime
    const state = await contentsOf(runtime).memory.read(tenant, async (tables) => tables.state)
    const missed = await stillPresent(
      runtime,
      tenant,
      await erasuresSince(runtime, tenant, state.anchor),
    )
    if (missed.length > 0) {
      await expectIntactLog(runtime, tenant)
      await replay(runtime, tenant, missed)
    } else if (state.erasures === state.scrubbedErasures) {
      return
    }
    // After a restore the scrub is worth a wait. Otherwise its own process may be at it just now.
    const patience = missed.length > 0 ? undefined : BRIEFLY
    await unlessFault(scrub({ runtime, recorder: this.#recorder }, tenant, patience))
  }
}

function erasuresSince(
  { log, isLogApart }: Runtime,
  tenant: string,
  anchor: Head,
): Promise<LoggedErasure[]> {
  return log.read(tenant, async ({ events }) => {
    const continues = await events.includes(anchor)
    // The right log is then most likely elsewhere, and may hold erasures that the store lacks.
    if (!continues && isLogApart) throw new AsknownError('CORRUPT', WRONG_LOG)
    const erasures: LoggedErasure[] = []
    for await (const page of events.erasures(continues ? anchor.size : 0)) {
      for (const { seq, at, detail } of page) {
        const {
          memories: ids = [],
          definitions = [],
          block = true,
        } = parseDetail(detail) ?? untrusted(seq)
        if (ids.length + definitions.length > 0) erasures.push({ at, ids, definitions, block })
      }
    }
    return erasures
  })
}

/** Those of the erasures that name something which the store still has. */
async function stillPresent(
  runtime: Runtime,
  tenant: string,
  erasures: readonly LoggedErasure[],
): Promise<LoggedErasure[]> {
  const missed: LoggedErasure[] = []
  for (const erasure of erasures) {
    const present = await contentsOf(runtime).memory.read(tenant, async (tables) => [
      ...(await tables.memories.filings('id', erasure.ids)),
      ...(await tables.definitions.byIds(erasure.definitions)),
    ])
    if (present.length > 0) missed.push(erasure)
  }
  return missed
}

/** Nothing is destroyed on the word of a log that has been edited. */
async function expectIntactLog({ log }: Runtime, tenant: string): Promise<void> {
  const { at } = await checkLog(log, tenant, undefined)
  if (at !== undefined) untrusted(at)
}

function untrusted(seq: number): never {
  throw new AsknownError(
    'CORRUPT',
    `The audit log names erasures that the store may lack, but is damaged at event ${seq}, so ` +
      'nothing is served. Put a backup of the log in its place.',
  )
}

function replay(runtime: Runtime, tenant: string, missed: readonly LoggedErasure[]): Promise<void> {
  const { memory, keys } = contentsOf(runtime)
  return memory.write(tenant, async (tables) => {
    for (const { at, ids, definitions, block } of missed) {
      const memories = await withDerived(tables, await tables.memories.filings('id', ids))
      await erase(tables, memories, { at, block, seal: (scope) => keys.seal(tenant, scope) })
      await tables.definitions.remove(definitions)
      oweScrub(tables.state)
    }
  })
}
