import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { callerOf } from '../../model/identity.ts'
import { inSpan } from '../../model/tracing.ts'
import type { Address } from '../address.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { BEHIND_LOG, tenantsBehind } from '../log/behind.ts'
import { expectStore } from '../presence.ts'
import { contentsOf } from '../runtime/runtime.ts'
import { type Started, start } from '../start.ts'

/** Opens an existing store, runs `work` on it, and closes it. */
export async function withStore<T>(
  where: Address,
  work: (store: Started) => Promise<T>,
): Promise<T> {
  await expectStore(where)
  const store = await start(where, { migrate: true, clock: Date.now, tracer: inSpan })
  return work(store).finally(() => store.close())
}

export async function tenantsOf({ runtime }: Started): Promise<string[]> {
  return unique([
    ...(await contentsOf(runtime).memory.tenants()),
    ...(await runtime.log.tenants()),
  ]).sort()
}

/** Throws if the store was never used. It was probably created by mistake, and its copy would look like a real one. */
export async function expectTenants(source: Started): Promise<string[]> {
  const written = await contentsOf(source.runtime).memory.tenants()
  if (written.length > 0) return tenantsOf(source)
  throw new AsknownError('NOT_FOUND', 'The store to copy has never been used. Check its location.')
}

/** Throws if the store has lost commits. Its backup would look good, and might replace a good one. */
export async function expectNotBehind(source: Started): Promise<void> {
  for (const tenant of await tenantsOf(source)) await source.ledger.catchUp(tenant)
  if ((await tenantsBehind(source.runtime)).length > 0)
    throw new AsknownError('CORRUPT', `No backup was made. ${BEHIND_LOG}`)
}

/** Runs one tenant's part of a whole-store operation through the gate, so that the tenant's audit log records it. */
export async function announce<T>(
  { gate, recorder }: Started,
  { name, tenant, actor }: { name: string; tenant: string; actor: string },
  work?: (call: Call) => Promise<T>,
): Promise<T> {
  const announcement = operation({
    name,
    summary: 'Work on the whole store',
    permission: 'administer',
    input: z.undefined(),
    output: z.unknown(),
    run: (_, call) => call.ledger.catchUp(tenant).then(() => work?.(call)),
  })
  await recorder.drain(tenant)
  const owner = callerOf({ actor, role: 'owner', scope: { tenant } })
  return (await gate.pass(announcement, owner, undefined)) as T
}
