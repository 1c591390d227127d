import * as z from 'zod'
import { checkpoint } from '../../model/audit/checkpoint.ts'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { toIso } from '../../model/time.ts'
import { filled, validate } from '../../model/validation.ts'
import {
  type BackupIdentity,
  intoStore,
  type RestoreTarget,
  unpackKeys,
} from '../../storage/backup/target.ts'
import { operatorAddress, path } from '../address.ts'
import { discrepanciesOf } from '../audit/discrepancies.ts'
import { loggedSigningKeys } from '../log/signing-keys.ts'
import { expectStore } from '../presence.ts'
import { contentsOf } from '../runtime/runtime.ts'
import { finishErasure } from '../scrub/scrub.ts'
import type { Started } from '../start.ts'
import { type Recovered, restoreTenant } from './restore-tenant.ts'
import { rotateSigningKey } from './rotate.ts'
import { type CheckedBackup, checkBackup, checkLedgers, expectOwnLog } from './sources.ts'
import { announce, withStore } from './whole-store.ts'

const options = operatorAddress.extend({
  /** The backup. Without one, the store's current data is used, such as an old copy that you have put back. */
  file: path.optional(),
  /** For an encrypted backup, the text of an age identity file, or the passphrase. */
  identity: filled(z.string()).optional(),
  passphrase: filled(z.string()).optional(),
  /** Audit exports that were kept elsewhere, at most one for each tenant. */
  ledgers: z.array(path).default([]),
  /** Checkpoints kept elsewhere. Each must be in the store's log, the backup or a ledger, or the restore fails. */
  checkpoints: z.array(checkpoint).default([]),
})
export type RestoreOptions = z.input<typeof options>

export interface RestoredTenant extends Omit<Recovered, 'knownUntil'> {
  tenant: string
  memories: number
  /** How many memories in the log are missing from the store, although nobody erased them. */
  lost: number
  /** How many memories differ from the log, because the backup was edited. A deep verification lists them. */
  altered: number
  knownUntil: string | null
  scrubbed: boolean
  remains: string[]
}

export interface Restored {
  tenants: RestoredTenant[]
  /** Set if the backup had only a retired signing key: the public key that was made to replace it. */
  newSigningKey?: string
}

/**
 * Restores a backup over the store that it was made from, or into a new location. Then replays the erasures,
 * revisions and rule changes made since. Memories written after the backup are lost.
 *
 * @example
 * await restore({ location: './memory', file: 'memory.backup', identity })
 */
export async function restore(given: RestoreOptions): Promise<Restored> {
  const { file, identity, passphrase, ledgers, checkpoints, actor, ...where } = validate(
    options,
    given,
  )
  // A ledger can stand in for a log that is lost.
  if (!file) await expectStore(where, { log: ledgers.length === 0 })
  const backup = file ? await checkBackup(file, { identity, passphrase }, checkpoints) : undefined

  const provenance: BackupIdentity | undefined = backup && {
    keys: await unpackKeys(where, backup.keys),
    expectOwn: (log) => expectOwnLog(log, backup),
  }
  const recovered = await intoStore(where, provenance, async (target) => {
    if (!backup) await expectUsed(target)
    return restoreAll(target, backup, await checkLedgers(target, ledgers, { checkpoints, backup }))
  })

  const tenants: RestoredTenant[] = []
  const isRetired = await withStore(where, async (store) => {
    for (const [tenant, result] of recovered)
      tenants.push(await record(store, { tenant, actor }, result))
    return hasRetiredKey(store, [...recovered.keys()])
  })
  if (!isRetired) return { tenants }
  return { tenants, newSigningKey: (await rotateSigningKey({ ...where, actor })).key }
}

async function expectUsed({ memory, log }: RestoreTarget): Promise<void> {
  const commits = [...(await log.lastCommits()).values()]
  if ((await memory.tenants()).length > 0 || commits.some((last) => last > 0)) return
  const remedy = 'Give a backup to restore, or check the location.'
  throw new AsknownError('NOT_FOUND', `The store there has no memories. ${remedy}`)
}

/** A tenant that is not in the backup keeps its data, and only has its ledger replayed. */
async function restoreAll(
  target: RestoreTarget,
  backup: CheckedBackup | undefined,
  ledgers: ReadonlyMap<string, string>,
): Promise<Map<string, Recovered>> {
  const saved = backup?.tenants ?? []
  const present = [...saved, ...(await target.memory.tenants())]
  const results = new Map<string, Recovered>()
  const records = await backup?.records()
  try {
    for (const tenant of unique([...present, ...(await target.log.tenants()), ...ledgers.keys()])) {
      const own = saved.includes(tenant) ? records : undefined
      results.set(
        tenant,
        await restoreTenant(target, tenant, { records: own, ledger: ledgers.get(tenant) }),
      )
    }
    return results
  } finally {
    await records?.return(undefined)
  }
}

/** Logs the restore with the ids that it lost, so that a deep verification does not report them as tampering. */
async function record(
  store: Started,
  { tenant, actor }: { tenant: string; actor: string },
  { knownUntil, ...result }: Recovered,
): Promise<RestoredTenant> {
  return announce(store, { name: 'restore', tenant, actor }, async (call) => {
    const { checked, found } = await discrepanciesOf(call)
    const lost = found.filter(({ fault }) => fault === 'removed').map(({ id }) => id)
    await call.commitToLedger(async ({ state }) => {
      state.isBehind = false
      state.isEmptied = false
      call.record({ how: 'lost', memories: lost })
    })
    return {
      tenant,
      memories: checked,
      lost: lost.length,
      altered: found.length - lost.length,
      ...result,
      knownUntil: knownUntil === undefined ? null : toIso(knownUntil),
      ...(await finishErasure(call)),
    }
  })
}

/** Whether a log records a signing key that is newer than any that the store has. */
async function hasRetiredKey({ runtime }: Started, tenants: readonly string[]): Promise<boolean> {
  const { publicKeys } = contentsOf(runtime).keys
  for (const tenant of tenants) {
    const key = (await loggedSigningKeys(runtime, tenant)).at(-1)
    if (key !== undefined && !publicKeys.includes(key)) return true
  }
  return false
}
