import { AsknownError } from '../model/errors.ts'
import { validate } from '../model/validation.ts'
import { placesOf } from '../storage/open.ts'
import { type Address, address } from './address.ts'
import type { Runtime } from './runtime/runtime.ts'

/** The parts of a store that must already exist. */
export interface Expected {
  store?: boolean
  /** Checked only if the audit log has a separate location. */
  log?: boolean
}

export function hasStore(where: Address): Promise<boolean> {
  return placesOf(validate(address, where)).home.hasStore()
}

/** Throws if the address has no store, since opening a mistyped address would create an empty one. */
export async function expectStore(
  where: Address,
  { store = true, log = true }: Expected = {},
): Promise<void> {
  const { home, apart } = placesOf(validate(address, where))
  if (store && !(await home.hasStore())) {
    const remedy = 'Check its location. To start a new store there, run "asknown migrate".'
    throw new AsknownError('NOT_FOUND', `There is no store in ${home.name}. ${remedy}`)
  }
  if (log && apart && !(await apart.hasLog())) {
    const remedy = 'Check its location. If it is lost for good, see "asknown audit adopt".'
    throw new AsknownError('NOT_FOUND', `There is no audit log in ${apart.name}. ${remedy}`)
  }
}

/** Throws if nothing was ever saved for the tenant. With `orLogged`, an event in the audit log is enough. */
export async function expectTenant(
  { contents, log }: Runtime,
  tenant: string,
  { orLogged }: { orLogged: boolean },
): Promise<void> {
  // A damaged store cannot be checked, and the call itself reports the damage.
  if (contents instanceof Error || (await contents.memory.tenants()).includes(tenant)) return
  if (orLogged && (await log.tenants()).includes(tenant)) return
  const cause = `This store has no data for the tenant ${JSON.stringify(tenant)}.`
  throw new AsknownError('NOT_FOUND', `${cause} Check the tenant's name.`)
}
