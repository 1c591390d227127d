import * as z from 'zod'
import { toIso } from '../../model/time.ts'
import { filled, validate } from '../../model/validation.ts'
import { writeRecords } from '../../storage/backup/file.ts'
import { packKeys } from '../../storage/backup/target.ts'
import { operatorAddress, path } from '../address.ts'
import { toLines } from '../audit/export.ts'
import { walk } from '../log/walk.ts'
import { contentsOf } from '../runtime/runtime.ts'
import type { Started } from '../start.ts'
import { BACKUP_FORMAT, type BackupRecord, type Header, toSaved } from './format.ts'
import { announce, expectNotBehind, expectTenants, withStore } from './whole-store.ts'

const options = operatorAddress
  .extend({
    /** It must not exist yet. */
    file: path,
    /** Encrypts it with age, for the holders of these public keys. */
    recipients: z.array(z.string()).min(1, 'must not be empty; leave it out').optional(),
    /** Or with age under a passphrase. */
    passphrase: filled(z.string()).optional(),
  })
  .refine(
    (given) => !given.recipients || !given.passphrase,
    'give recipients or a passphrase, and not both',
  )
export type BackupOptions = z.input<typeof options>

export interface BackupReport {
  file: string
  at: string
  encrypted: boolean
  /** Whether a restore needs the store's secret, because the backup does not include it. */
  needsSecret: boolean
  tenants: { tenant: string; memories: number; events: number }[]
}

/**
 * Writes a whole store and its audit log to one file, while it is in use. Each tenant is saved as it
 * was at one moment. The file can be restored on either engine.
 *
 * @example
 * await backup({ location: './memory', file: 'memory.backup', recipients: [publicKey] })
 */
export async function backup(given: BackupOptions): Promise<BackupReport> {
  const { file, recipients, passphrase, actor, ...where } = validate(options, given)
  return withStore(where, async (source) => {
    await expectNotBehind(source)
    const header: Header = {
      format: BACKUP_FORMAT,
      at: toIso(source.runtime.clock()),
      keys: packKeys(where, contentsOf(source.runtime).keys),
      tenants: await expectTenants(source),
    }
    const tenants = await writeRecords(file, { recipients, passphrase }, async (put) => {
      await put(header)
      const saved: BackupReport['tenants'] = []
      for (const tenant of header.tenants) {
        const save = () => saveTenant(source, tenant, put)
        saved.push(await announce(source, { name: 'backup', tenant, actor }, save))
      }
      return saved
    })
    const encrypted = (recipients ?? passphrase) !== undefined
    return { file, at: header.at, encrypted, needsSecret: !header.keys.secret, tenants }
  })
}

/** The store's snapshot is taken before the log's, so that the saved log is never behind it. */
function saveTenant(
  { runtime }: Started,
  tenant: string,
  put: (record: BackupRecord) => Promise<void>,
): Promise<BackupReport['tenants'][number]> {
  return contentsOf(runtime).memory.read(tenant, async ({ state, dump }) => {
    const saved = { tenant, memories: 0, events: 0 }
    await runtime.log.read(tenant, async (log) => {
      for await (const run of walk(log)) {
        for (const line of await toLines(log, run, true)) await put(line)
        saved.events += run.events.length
      }
    })
    await put({ state: toSaved(state) })
    for await (const row of dump.rows()) {
      await put(row)
      if (row.table === 'memories') saved.memories++
    }
    await put({ end: tenant })
    return saved
  })
}
