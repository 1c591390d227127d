import { checkChain } from '../../model/audit/chain.ts'
import { parseDetail } from '../../model/audit/event.ts'
import { AsknownError, unlessFault } from '../../model/errors.ts'
import type { Instant } from '../../model/time.ts'
import { BRIEFLY, type Recorder } from '../audit/recorder.ts'
import { contentsOf, type Runtime } from '../gate/runtime.ts'
import { erase, withDerived } from './erase.ts'
import { scrub } from './scrub.ts'

interface LoggedErasure {
  at: Instant
  ids: string[]
  block: boolean
}

/**
 * The log is also the ledger of erasures. Before a store serves anything, it repeats those that it
 * lacks, as it does when it is an old backup, and finishes any that a crash cut short.
 */
export async function completeErasures(runtime: Runtime, recorder: Recorder): Promise<void> {
  const restored = new Set<string>()
  for (const tenant of await runtime.log.tenantsWithErasures()) {
    const missed = await missedErasures(runtime, tenant)
    if (missed.length === 0) continue
    await expectIntactLog(runtime, tenant)
    await replay(runtime, tenant, missed)
    restored.add(tenant)
  }
  for (const tenant of await contentsOf(runtime).memory.tenantsAwaitingScrub()) {
    // After a restore the scrub is worth a wait. Otherwise its own process may be at it just now.
    const patience = restored.has(tenant) ? undefined : BRIEFLY
    await unlessFault(scrub({ runtime, recorder }, tenant, patience))
  }
}

/** The erasures after the store's anchor that name a memory which it still has. */
async function missedErasures(runtime: Runtime, tenant: string): Promise<LoggedErasure[]> {
  const { memory } = contentsOf(runtime)
  const anchor = await memory.read(tenant, async ({ state }) => state.anchor)
  return runtime.log.read(tenant, async ({ events }) => {
    const missed: LoggedErasure[] = []
    for await (const page of events.erasures((await events.includes(anchor)) ? anchor.size : 0)) {
      for (const { seq, at, detail } of page) {
        const { memories: ids = [], block = true } = parseDetail(detail) ?? untrusted(seq)
        const present = await memory.read(tenant, ({ memories }) => memories.filings('id', ids))
        if (present.length > 0) missed.push({ at, ids, block })
      }
    }
    return missed
  })
}

/** Nothing is destroyed on the word of a log that has been edited. */
function expectIntactLog({ log }: Runtime, tenant: string): Promise<void> {
  return log.read(tenant, async ({ events }) => {
    const expected = {
      tenant,
      head: await events.head(),
      anchor: undefined,
      forgedNames: new Set<string>(),
    }
    const { at } = await checkChain(events.pages(), expected)
    if (at !== undefined) untrusted(at)
  })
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
    for (const { at, ids, block } of missed) {
      const memories = await withDerived(tables, await tables.memories.filings('id', ids))
      await erase(tables, memories, { at, block, seal: (scope) => keys.seal(tenant, scope) })
    }
  })
}
