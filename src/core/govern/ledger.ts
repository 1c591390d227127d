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
  const replayed = new Set<string>()
  for (const tenant of await runtime.log.tenantsWithErasures()) {
    for (const erasure of await erasuresSinceAnchor(runtime, tenant)) {
      if (await replay(runtime, tenant, erasure)) replayed.add(tenant)
    }
  }
  for (const tenant of await contentsOf(runtime).memory.tenantsAwaitingScrub()) {
    // After a restore the scrub is worth a wait. Otherwise its own process may be at it just now.
    const patience = replayed.has(tenant) ? undefined : BRIEFLY
    await unlessFault(
      recorder
        .settle(tenant, patience)
        .then(() => scrub(runtime, tenant, { names: true, patience })),
    )
  }
}

async function erasuresSinceAnchor(runtime: Runtime, tenant: string): Promise<LoggedErasure[]> {
  const anchor = await contentsOf(runtime).memory.read(tenant, async ({ state }) => state.anchor)
  return runtime.log.read(tenant, async ({ events }) => {
    const erasures: LoggedErasure[] = []
    for await (const page of events.erasures((await events.includes(anchor)) ? anchor.size : 0)) {
      for (const { seq, at, detail } of page) {
        const { memories: ids = [], block = true } = parseDetail(detail) ?? unreadable(seq)
        if (ids.length > 0) erasures.push({ at, ids, block })
      }
    }
    return erasures
  })
}

function unreadable(seq: number): never {
  const cause = `Event ${seq} of the audit log is an erasure that cannot be read`
  throw new AsknownError('CORRUPT', `${cause}, so nothing is served. Put a backup of the log back.`)
}

/** Whether there was anything left to erase. */
async function replay(
  runtime: Runtime,
  tenant: string,
  { at, ids, block }: LoggedErasure,
): Promise<boolean> {
  const { memory, keys } = contentsOf(runtime)
  const present = await memory.read(tenant, ({ memories }) => memories.filings('id', ids))
  if (present.length === 0) return false
  await memory.write(tenant, async (tables) => {
    const memories = await withDerived(tables, await tables.memories.filings('id', ids))
    await erase(tables, memories, { at, block, seal: (scope) => keys.seal(tenant, scope) })
  })
  return true
}
