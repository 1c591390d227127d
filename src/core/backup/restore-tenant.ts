import { parseDetail } from '../../model/audit/event.ts'
import { readExport } from '../../model/audit/export.ts'
import { keyBy } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { inWords, isInForce } from '../../model/rules/rule.ts'
import { Rulebook } from '../../model/rules/rulebook.ts'
import { timekeepingFrom } from '../../model/timekeeping.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import type { RestoreTarget } from '../../storage/backup/target.ts'
import type { DumpedRow } from '../../storage/memory/dump.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import { Merge, type Merged } from '../audit/merge.ts'
import { appendQueued } from '../log/append.ts'
import { evidenceOf } from '../log/check.ts'
import { expectIntact, ledgerSince } from '../log/entries.ts'
import { lacksAny } from '../log/lacking.ts'
import { WRONG_LOG } from '../log/recorder.ts'
import { storedPages } from '../lookup/scan.ts'
import { judgeAgain } from '../recovery/judge-again.ts'
import { type Replayed, replay } from '../recovery/replay.ts'
import { reviseAgain, revisionsSince } from '../recovery/revise-again.ts'
import { oweScrub } from '../scrub/scrub.ts'
import { blocksSince, keepBlocks } from './blocks.ts'
import type { BackupRecord } from './format.ts'
import { fromSaved } from './format.ts'
import { linesOf } from './sources.ts'

const ROWS_AT_ONCE = 200

export interface RestoreSources {
  /** A backup's records, from where this tenant's begin. */
  records: AsyncIterator<BackupRecord> | undefined
  ledger: string | undefined
}

export interface Recovered extends Replayed {
  /**
   * If the log had to be completed from the backup or a ledger, the time of their last event. Any later erasure is
   * unknown, and was not replayed.
   */
  knownUntil: number | undefined
  /** How many memories were retracted, replaced, archived or brought back again. */
  revised: number
  /** How many calls of `actors.undo` since the backup were logged in format 1, and so are not repeated. */
  undosLost: number
  /** Whether the log had diverged, so that its own latest events were relinked. */
  relinked: boolean
}

/** Loads the old rows and replays the later erasures in one commit, so that no reader ever sees erased data. */
export function restoreTenant(
  { memory, log, keys }: RestoreTarget,
  tenant: string,
  { records, ledger }: RestoreSources,
): Promise<Recovered> {
  return memory.write(tenant, async (tables) => {
    const { state } = tables
    const { saved, until, relinked } = await log.write(
      tenant,
      (logTables) => completeLog(logTables, tables, { records, ledger, keys }),
      {},
    )
    const blocks = saved && (await blocksSince(tables, saved.lastCommitAt))
    if (records && saved) {
      await expectNothingHeld(tables, saved)
      await load(tables, saved, records)
    }

    const { entries, revisions, head, lastCommit, hasDiverged, undosLost } = await log.read(
      tenant,
      async (logTables) => ({
        entries: await ledgerSince(logTables, state.logHead, keys),
        revisions: await revisionsSince(logTables, state.logHead),
        head: await logTables.events.head(),
        lastCommit: (await logTables.events.progress()).lastCommit,
        hasDiverged: relinked || !(await logTables.events.includes(state.logHead)),
        undosLost: await undosSince(logTables, state),
      }),
    )
    const revised = await reviseAgain(tables, revisions, keys)
    const hasOutcomeOrCut = revisions.some(({ type }) => type === 'outcome' || type === 'cut')
    if (revised > 0 || hasOutcomeOrCut || (await lacksAny(tables, entries)))
      await expectIntact(log, tenant, evidenceOf(state.logHead, keys))
    const replayed = await replay(tables, entries, { keys, tenant, hasDiverged })
    await judgeAgain(tables, revisions, entries)
    if (blocks) await keepBlocks(tables, blocks)
    state.logHead = head
    state.lastEvent = Math.max(state.lastEvent, lastCommit)
    oweScrub(state, { names: true })
    return { ...replayed, revised, undosLost, relinked, knownUntil: until }
  })
}

async function undosSince({ events }: LogTables, { logHead }: TenantState): Promise<number> {
  const undos = { scope: {}, action: 'actors.undo', refused: false }
  const [made, repeatable] = [new Set<number>(), new Set<number>()]
  for await (const { at, detail } of events.matching(undos, logHead.size)) {
    const { memories, revisions } = parseDetail(detail) ?? {}
    if (memories?.length) made.add(at)
    if (revisions) repeatable.add(at)
  }
  return [...made].filter((at) => !repeatable.has(at)).length
}

/** Merges missing events into the log from the backup, the ledger and the outbox. The log keeps its own events. */
async function completeLog(
  log: LogTables,
  { state, outbox }: Tables,
  { records, ledger, keys }: RestoreSources & { keys: Keys },
): Promise<Merged & { saved: TenantState | undefined }> {
  const hadLogHead = await log.events.includes(state.logHead)
  let saved: TenantState | undefined
  const fromBackup = new Merge(log, keys)
  while (records && !saved) {
    const record = await next(records)
    if ('state' in record) saved = fromSaved(record.state)
    else if (!('table' in record || 'end' in record)) await fromBackup.add(record)
  }
  const first = await fromBackup.finish()

  const fromLedger = new Merge(log, keys)
  for await (const line of readExport(ledger ? linesOf(ledger) : [])) {
    if (line) await fromLedger.add(line)
  }
  const second = await fromLedger.finish()

  // The store being replaced has seen events that no available log has, and one of them may be an erasure.
  if (!hadLogHead && !(await log.events.includes(state.logHead)))
    throw new AsknownError('CORRUPT', WRONG_LOG)
  await appendQueued(log, await outbox.all())
  await log.events.markSynced()
  return { saved, until: second.until ?? first.until, relinked: first.relinked || second.relinked }
}

/** Throws if a legal hold covers a memory that is newer than the backup, since the restore would destroy it. */
async function expectNothingHeld(tables: Tables, { lastMemory }: TenantState): Promise<void> {
  const rulebook = new Rulebook(tables.state.lastRule, await tables.rules.all())
  const holds = rulebook.of('hold').filter((hold) => isInForce(hold, Date.now()))
  if (holds.length === 0) return
  for await (const page of storedPages(tables, undefined)) {
    const newer = page.filter(({ memory }) => memory.seq > lastMemory)
    const hold = holds.find((one) => newer.some(({ memory }) => rulebook.applies(one, memory)))
    if (hold) {
      const cause = `The backup lacks memories that ${inWords(hold)} keeps.`
      throw new AsknownError('FORBIDDEN', `${cause} Release the hold, or restore into a new place.`)
    }
    if (newer.length < page.length) return
  }
}

async function load(
  { state, dump }: Tables,
  saved: TenantState,
  records: AsyncIterator<BackupRecord>,
): Promise<void> {
  await dump.clear()
  const batches = new Map<string, DumpedRow['row'][]>()
  for (let record = await next(records); 'table' in record; record = await next(records)) {
    const batch = batches.get(record.table) ?? []
    batches.set(record.table, batch)
    if (batch.push(record.row) === ROWS_AT_ONCE) await dump.insert(record.table, batch.splice(0))
  }
  for (const [table, rest] of batches) if (rest.length > 0) await dump.insert(table, rest)
  // Time and counters must never go back: other processes track the outbox and cache the rules by these numbers.
  const { lastCommitAt, timekeeping = timekeepingFrom(lastCommitAt) } =
    saved.lastCommitAt > state.lastCommitAt ? saved : state
  // A kind of secret that was added since must go on being redacted.
  const patterns = keyBy([...saved.secretPatterns, ...state.secretPatterns], ({ kind }) => kind)
  Object.assign(state, saved, {
    // Backups of format 1 lack this field.
    hasOldIndex: saved.hasOldIndex !== false,
    lastCommitAt,
    timekeeping,
    secretPatterns: [...patterns.values()],
    lastEvent: Math.max(state.lastEvent, saved.lastEvent),
    lastRule: Math.max(state.lastRule, saved.lastRule),
  })
}

async function next(records: AsyncIterator<BackupRecord>): Promise<BackupRecord> {
  const { done, value } = await records.next()
  if (done) throw new AsknownError('CORRUPT', 'The backup changed while it was read. Try again.')
  return value
}
