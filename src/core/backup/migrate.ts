import { validate } from '../../model/validation.ts'
import { migrateStorage } from '../../storage/open.ts'
import { type Address, address } from '../address.ts'

/**
 * Creates a store's tables or brings them to this release's format, for deployments that open it
 * with `migrate: false`. It needs no secret.
 */
export async function migrate(where: Address): Promise<void> {
  await migrateStorage(validate(address, where))
}
