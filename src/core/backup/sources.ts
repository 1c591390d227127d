import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import type { Checkpoint } from '../../model/audit/checkpoint.ts'
import { verifyAuditExport } from '../../model/audit/export.ts'
import { passesThrough } from '../../model/audit/stretch.ts'
import { describeFault } from '../../model/audit/verdict.ts'
import { AsknownError, codeOf } from '../../model/errors.ts'
import { isGenuine } from '../../model/keys/signature.ts'
import type { AuditLog } from '../../storage/audit/audit-log.ts'
import { readRecords, type Unlocking } from '../../storage/backup/file.ts'
import type { RestoreTarget } from '../../storage/backup/target.ts'
import { type BackupRecord, type Header, header } from './format.ts'

export interface CheckedBackup extends Header {
  /** The given checkpoints that the backup's log passes through. */
  passes: Set<Checkpoint>
  /** By tenant, the id of the first event of its log. */
  firstEvents: Map<string, string>
  /** Reads the file again, and yields the records after the header. */
  records(): Promise<AsyncGenerator<BackupRecord>>
}

/** Reads the whole backup first, so that a damaged file is rejected before anything is replaced. */
export async function checkBackup(
  file: string,
  unlocking: Unlocking,
  checkpoints: readonly Checkpoint[],
): Promise<CheckedBackup> {
  const open = async (): Promise<[Header, AsyncGenerator<BackupRecord>]> => {
    const records = readRecords(file, unlocking)
    const first = header.safeParse((await records.next()).value)
    if (first.success) return [first.data, records as AsyncGenerator<BackupRecord>]
    await records.return(undefined)
    const remedy = 'If a newer release wrote it, upgrade.'
    throw new AsknownError(
      'INVALID_INPUT',
      `${file} is not a backup that this release can read. ${remedy}`,
    )
  }
  const [found, records] = await open()
  const passes = new Set<Checkpoint>()
  const ends: string[] = []
  const firstEvents = new Map<string, string>()
  for await (const record of records) {
    if ('end' in record) ends.push(record.end)
    if ('event' in record && record.event.seq === 1)
      firstEvents.set(found.tenants[ends.length] ?? '', record.event.id)
    for (const one of checkpoints) {
      const isAtEvent = 'event' in record && record.event.hash === one.hash
      if (isAtEvent || ('stretch' in record && passesThrough(record.stretch, one))) passes.add(one)
    }
  }
  if (ends.length !== found.tenants.length)
    throw new AsknownError('CORRUPT', `${file} ends early. Use another backup.`)
  return { ...found, passes, firstEvents, records: async () => (await open())[1] }
}

/** Throws if the log belongs to another store. Once `memory.db` is gone, only the log can show that. */
export async function expectOwnLog(log: AuditLog, backup: CheckedBackup): Promise<void> {
  let hasWrites = false
  for (const tenant of await log.tenants()) {
    const first = backup.firstEvents.get(tenant) ?? ''
    if ((await log.read(tenant, ({ events }) => events.knownIds([first]))).size > 0) return
    hasWrites ||= (await log.read(tenant, ({ events }) => events.lastWrite())) !== undefined
  }
  if (!hasWrites) return
  const cause = 'The audit log there belongs to a different store from the one that was backed up.'
  throw new AsknownError(
    'CONFLICT',
    `${cause} Restore a backup of that store, or into a new place.`,
  )
}

export async function* linesOf(file: string): AsyncGenerator<string> {
  try {
    yield* createInterface({ input: createReadStream(file) })
  } catch (cause) {
    const message = `${file} cannot be read (${codeOf(cause)}). Check the path.`
    throw new AsknownError('INVALID_INPUT', message, { cause })
  }
}

/**
 * Returns each tenant's ledger file. Each ledger must be intact and belong to this store. Each checkpoint must be in
 * the backup, the log or a ledger, since otherwise erasures may be missing.
 */
export async function checkLedgers(
  { keys, log }: RestoreTarget,
  files: readonly string[],
  { checkpoints, backup }: { checkpoints: readonly Checkpoint[]; backup?: CheckedBackup },
): Promise<Map<string, string>> {
  const key = keys.publicKeys
  const ledgers = new Map<string, string>()
  // A ledger can show that the store has had a key that is newer than the backup.
  const laterKeys: string[] = []
  for (const file of files) {
    const verdict = await verifyAuditExport(linesOf(file), { key })
    if (!verdict.ok) refuse(`${file} cannot be used. ${describeFault(verdict)}`)
    if (verdict.first)
      refuse(`${file} is an archive, and has only a part of the log. Give an export.`)
    if (ledgers.has(verdict.checkpoint.tenant)) refuse('Give one ledger for a tenant: the newest.')
    ledgers.set(verdict.checkpoint.tenant, file)
    laterKeys.push(verdict.checkpoint.key)
  }
  for (const checkpoint of checkpoints) {
    if (!isGenuine(checkpoint, [...key, ...laterKeys]))
      refuse('A checkpoint was edited, or is not of this store.')
    const ledger = ledgers.get(checkpoint.tenant)
    const isPassed =
      backup?.passes.has(checkpoint) ||
      (await log.read(checkpoint.tenant, ({ events }) => events.includes(checkpoint))) ||
      (ledger !== undefined && (await verifyAuditExport(linesOf(ledger), { checkpoint })).ok)
    if (isPassed) continue
    refuse(
      `No available log reaches the checkpoint of ${checkpoint.at}, so erasures may be missing. ` +
        'As a ledger, give an audit export that was made after that checkpoint.',
    )
  }
  return ledgers
}

function refuse(cause: string): never {
  throw new AsknownError('CORRUPT', `${cause} Nothing was restored.`)
}
