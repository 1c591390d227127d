import { readExport } from '../../model/audit/export.ts'
import { AsknownError } from '../../model/errors.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import type { RestoreTarget } from '../../storage/backup/target.ts'
import type { DumpedRow } from '../../storage/memory/dump.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import { appendOnce } from '../audit/append.ts'
import { checkLog } from '../audit/check.ts'
import { Merge } from '../audit/merge.ts'
import { WRONG_LOG } from '../audit/recorder.ts'
import {
  ledgerSince,
  missedBy,
  type Replayed,
  replay,
  untrusted,
} from '../govern/erasure/replay.ts'
import { oweScrub } from '../govern/erasure/scrub.ts'
import type { BackupRecord } from './format.ts'
import { linesOf } from './sources.ts'

const ROWS_AT_ONCE = 200

export interface Sources {
  /** A backup's records, from where this tenant's begin. */
  records: AsyncIterator<BackupRecord> | undefined
  ledger: string | undefined
}

export interface Recovered extends Replayed {
  /** The time of the log's last event. An erasure after that is not known, and was not repeated. */
  knownUntil: number | undefined
  /** Whether the log had gone on by itself, so that the others' events follow its own, linked anew. */
  relinked: boolean
}

/** The old rows and the erasures since are one commit, so no reader ever sees the one without the other. */
export function restoreTenant(
  { memory, log, keys }: RestoreTarget,
  tenant: string,
  { records, ledger }: Sources,
): Promise<Recovered> {
  return memory.write(tenant, async (tables) => {
    const { state } = tables
    const { saved, relinked } = await log.write(
      tenant,
      (logTables) => completeLog(logTables, tables, { records, ledger }),
      {},
    )
    if (records && saved) await load(tables, saved, records)

    const { entries, head, last } = await log.read(tenant, async (logTables) => ({
      entries: await ledgerSince(logTables, state.anchor),
      head: await logTables.events.head(),
      last: (await logTables.events.search({ scope: {} }, undefined, 1))[0],
    }))
    const missed = await missedBy(tables, entries)
    const { at } = missed.length > 0 ? await checkLog(log, tenant) : { at: undefined }
    if (at !== undefined) untrusted(at)
    const replayed = await replay(tables, missed, (scope) => keys.seal(tenant, scope))
    state.anchor = head
    oweScrub(state, { names: true })
    return { ...replayed, relinked, knownUntil: last?.at }
  })
}

/** The log keeps all that it has, and takes what it lacks from the backup, the ledger and the outbox. */
async function completeLog(
  log: LogTables,
  { state, outbox }: Tables,
  { records, ledger }: Sources,
): Promise<{ saved: TenantState | undefined; relinked: boolean }> {
  let saved: TenantState | undefined
  const fromBackup = new Merge(log)
  while (records && !saved) {
    const record = await next(records)
    if ('state' in record) saved = record.state
    else if (!('table' in record || 'end' in record)) await fromBackup.add(record)
  }
  await fromBackup.flush()

  const fromLedger = new Merge(log)
  for await (const line of readExport(ledger ? linesOf(ledger) : [])) {
    if (line) await fromLedger.add(line)
  }
  await fromLedger.flush()

  // The store that is about to be replaced has seen more than any log at hand, perhaps an erasure.
  if (!(await log.events.includes(state.anchor))) throw new AsknownError('CORRUPT', WRONG_LOG)
  const queued = await outbox.after(0, Number.MAX_SAFE_INTEGER)
  await appendOnce(
    log,
    queued.map(({ event }) => event),
  )
  await log.events.markSynced()
  return { saved, relinked: fromBackup.result.relinked || fromLedger.result.relinked }
}

async function load(
  { state, dump }: Tables,
  saved: TenantState,
  records: AsyncIterator<BackupRecord>,
): Promise<void> {
  await dump.clear()
  let batch: DumpedRow[] = []
  for (let record: BackupRecord | undefined; !record || !('end' in record); ) {
    record = await next(records)
    const row = 'table' in record ? record : undefined
    const table = batch[0]?.table
    if (table !== undefined && (table !== row?.table || batch.length === ROWS_AT_ONCE)) {
      await dump.insert(
        table,
        batch.map(({ row }) => row),
      )
      batch = []
    }
    if (row) batch.push(row)
  }
  // Time never runs backwards, and another process may be draining the outbox by its numbers.
  Object.assign(state, saved, {
    lastCommitAt: Math.max(state.lastCommitAt, saved.lastCommitAt),
    lastEvent: Math.max(state.lastEvent, saved.lastEvent),
  })
}

async function next(records: AsyncIterator<BackupRecord>): Promise<BackupRecord> {
  const { done, value } = await records.next()
  if (done) throw new AsknownError('CORRUPT', 'The backup changed while it was read. Try again.')
  return value
}
