import { z } from 'zod'
import { filled, identifier, validate } from '../../model/validation.ts'
import { addSigningKey, replaceSecret } from '../../storage/rekey.ts'
import { address } from '../address.ts'
import { announce, tenantsOf, withStore } from './whole-store.ts'

const options = address.extend({
  /** Whom the log names for the change. */
  actor: identifier.default('operator'),
})
export type RotateOptions = z.input<typeof options>

const secretOptions = options.extend({
  /** Default: `ASKNOWN_NEW_SECRET`. For a store with a key file, a random one is made and put there. */
  newSecret: filled(z.string().trim()).optional(),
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
 * Gives the store a new key for checkpoints and receipts. What its former keys signed still verifies.
 * Processes that have the store open sign with the old key until their next start.
 *
 * @example
 * const { key } = await rotateSigningKey({ location: './memory' })
 */
export async function rotateSigningKey(
  given: RotateOptions,
): Promise<{ key: string; formerKeys: string[] }> {
  const { actor, ...where } = validate(options, given)
  const keys = await logged({ where, actor, name: 'rotate.signing-key' }, () =>
    addSigningKey(where),
  )
  return { key: keys.signer.key, formerKeys: keys.publicKeys.slice(0, -1) }
}

function logged<T>(
  { where, ...event }: { where: z.output<typeof address>; actor: string; name: string },
  change: () => Promise<T>,
): Promise<T> {
  return withStore(where, async (store) => {
    const tenants = await tenantsOf(store)
    // A log that cannot take the event must stop the change before it is made.
    for (const tenant of tenants) await store.recorder.drain(tenant)
    const result = await change()
    for (const tenant of tenants) await announce(store, { ...event, tenant })
    return result
  })
}
