import { z } from 'zod'
import type { EventDetail } from '../../model/audit/event.ts'
import { countersigned, endOf, isSignedBy } from '../../model/audit/stretch.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { filled, validate } from '../../model/validation.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import { replaceKeys, replaceSecret } from '../../storage/rekey.ts'
import { type address, operatorAddress } from '../address.ts'
import type { Call } from '../gate/call.ts'
import { contentsOf } from '../runtime/runtime.ts'
import type { Started } from '../start.ts'
import { announce, tenantsOf, withStore } from './whole-store.ts'

export type RotateOptions = z.input<typeof operatorAddress>

const secretOptions = operatorAddress.extend({
  /** Default: `ASKNOWN_NEW_SECRET`. For a store with a key file, a random one is made and put there. */
  newSecret: filled(z.string()).optional(),
})
export type RotateSecretOptions = z.input<typeof secretOptions>

/**
 * Changes the store's secret in place. Processes that have the store open go on working, and need the
 * new secret at their next start.
 *
 * @example
 * await rotateSecret({ location: 'postgres://db/app', secret, newSecret })
 */
export async function rotateSecret(given: RotateSecretOptions): Promise<{ keyFile: boolean }> {
  const fromEnvironment = process.env.ASKNOWN_NEW_SECRET || undefined
  const { actor, newSecret = fromEnvironment, ...where } = validate(secretOptions, given)
  const { isInFile } = await logged({ where, actor, name: 'rotate.secret' }, () =>
    replaceSecret(where, newSecret),
  )
  return { keyFile: isInFile }
}

/**
 * Gives the store a new key for checkpoints and receipts. Signatures by its former keys still verify. Processes that
 * have the store open sign with the old key until their next start.
 *
 * @example
 * const { key } = await rotateSigningKey({ location: './memory' })
 */
export async function rotateSigningKey(
  given: RotateOptions,
): Promise<{ key: string; formerKeys: string[] }> {
  const { actor, ...where } = validate(operatorAddress, given)
  const keys = await logged(
    { where, actor, name: 'rotate.signing-key' },
    async (store) => {
      const old = contentsOf(store.runtime).keys
      const keys = old.withNewSigner()
      await countersignStretches(store, old, keys)
      await replaceKeys(where, old, keys)
      // An archive may have been made in between.
      await countersignStretches(store, old, keys)
      return keys
    },
    ({ signer }) => ({ signingKey: signer.key }),
  )
  return { key: keys.signer.key, formerKeys: keys.formerKeys }
}

/** Signs old stretches with the new key. Verification requires the newest key, so a retired key cannot forge one. */
async function countersignStretches(store: Started, old: Keys, keys: Keys): Promise<void> {
  for (const tenant of await tenantsOf(store)) {
    const signNext = async (
      { stretches }: LogTables,
      position: number,
    ): Promise<number | undefined> => {
      const found = await stretches.around(position)
      if (found && isSignedBy(found, [old.signer.key]))
        await stretches.saveSignatures(countersigned(found, keys.signers))
      return found && endOf(found) + 1
    }
    for (let next: number | undefined = 1; next !== undefined; ) {
      const position: number = next
      next = await store.runtime.log.write(tenant, (log) => signNext(log, position), {})
    }
  }
}

function logged<T>(
  { where, ...event }: { where: z.output<typeof address>; actor: string; name: string },
  change: (store: Started) => Promise<T>,
  detailOf: (result: T) => EventDetail = () => ({}),
): Promise<T> {
  return withStore(where, async (store) => {
    const tenants = await tenantsOf(store)
    // Drain first, so that an unwritable log fails the call before anything is changed.
    for (const tenant of tenants) await store.recorder.drain(tenant)
    const result = await change(store)
    // As a commit, so that a database that is rolled back to its old keys is seen to be behind its log.
    const commit = (call: Call): Promise<void> =>
      call.commitToLedger(async () => call.record(detailOf(result)))
    for (const tenant of tenants) await announce(store, { ...event, tenant }, commit)
    return result
  })
}
