import { parseDetail, storedBy } from '../../model/audit/event.ts'
import { AsknownError, unlessFault } from '../../model/errors.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { evidenceOf } from '../log/check.ts'
import { expectIntact, ledgerSince } from '../log/entries.ts'
import { lacksAny } from '../log/lacking.ts'
import { BRIEFLY, WRONG_LOG } from '../log/recorder.ts'
import { contentsOf } from '../runtime/runtime.ts'
import { type Scrubber, scrub } from '../scrub/scrub.ts'
import { unlearnErased } from '../scrub/unlearn.ts'
import { judgeAgain } from './judge-again.ts'
import { replay } from './replay.ts'
import { reviseAgain, revisionsSince } from './revise-again.ts'

/**
 * Replays the logged changes that a tenant's store lacks, flags the store if it has lost commits, and finishes any
 * erasure that a crash interrupted.
 */
export async function catchUp(services: Scrubber, tenant: string): Promise<void> {
  const { runtime } = services
  const { memory, keys } = contentsOf(runtime)
  const state = await memory.read(tenant, async (tables) => tables.state)
  const { entries, progress, hasDiverged } = await runtime.log.read(tenant, async (log) => {
    const hasDiverged = !(await log.events.includes(state.logHead))
    // The right log is then most likely elsewhere, and may hold erasures that the store lacks.
    if (hasDiverged && runtime.isLogApart) throw new AsknownError('CORRUPT', WRONG_LOG)
    const entries = await ledgerSince(log, state.logHead, keys)
    return { entries, progress: await progressOf(log), hasDiverged }
  })
  const isInDoubt =
    entries.length + progress.lastWritten.length > 0 || state.lastEvent < progress.lastCommit
  const isBehind =
    isInDoubt &&
    (await memory.read(
      tenant,
      async (tables) => (await hasLost(tables, progress)) || lacksAny(tables, entries),
    ))

  let owesScrub = state.erasures > state.scrubbedErasures
  if (isBehind) {
    const revisions = await runtime.log.read(tenant, (log) => revisionsSince(log, state.logHead))
    if (entries.length + revisions.length > 0)
      await expectIntact(runtime.log, tenant, evidenceOf(state.logHead, keys))
    const after = await memory.write(tenant, async (tables) => {
      // If the log head has moved, `entries` may lack the end of a rule, and replaying would revive it. Start over.
      if (tables.state.logHead.hash !== state.logHead.hash) return undefined
      tables.state.isBehind ||= await hasLost(tables, progress)
      tables.state.isEmptied ||= tables.state.isBehind && tables.state.lastEvent === 0
      tables.state.lastEvent = Math.max(tables.state.lastEvent, progress.lastCommit)
      await reviseAgain(tables, revisions, keys)
      if (await lacksAny(tables, entries))
        await replay(tables, entries, { keys, tenant, hasDiverged })
      await judgeAgain(tables, revisions, entries)
      return tables.state
    })
    if (!after) return catchUp(services, tenant)
    owesScrub = after.erasures > after.scrubbedErasures
  }
  // After a restore, wait for the scrub. Otherwise the erasing process may be scrubbing right now, so try only briefly.
  if (owesScrub) await unlessFault(scrub(services, tenant, isBehind ? undefined : BRIEFLY))
  // The learning store may be an older copy than the store.
  else await unlessFault(unlearnErased(runtime, tenant, BRIEFLY))
}

/** What the store must contain, according to the log. */
interface Progress {
  lastCommit: number
  /** The memories of the last logged write. Used only if the log has no commit number, as in format 1. */
  lastWritten: string[]
}

async function progressOf({ events }: LogTables): Promise<Progress> {
  const lastCommit = (await events.progress()).lastCommit
  const write = lastCommit === 0 ? await events.lastWrite() : undefined
  if (!write) return { lastCommit, lastWritten: [] }
  // A restore has recorded what it lost.
  const [restore] = await events.search(
    { scope: {}, action: 'restore', refused: false },
    undefined,
    1,
  )
  const isAccepted = (restore?.seq ?? 0) > write.seq
  return { lastCommit, lastWritten: isAccepted ? [] : storedBy(parseDetail(write.detail)) }
}

async function hasLost(tables: Tables, { lastCommit, lastWritten }: Progress): Promise<boolean> {
  const { state, memories, tombstones } = tables
  if (state.lastEvent < lastCommit) return true
  if (state.isBehind || lastWritten.length === 0) return false
  const known = [
    ...(await memories.filings('id', lastWritten)),
    ...(await tombstones.byIds(lastWritten)),
  ]
  return known.length < lastWritten.length
}
