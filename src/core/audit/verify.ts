import * as z from 'zod'
import { checkChain, type Head, type Verdict, verdict } from '../../model/audit/chain.ts'
import { nameId } from '../../model/audit/names.ts'
import { unlessFault } from '../../model/errors.ts'
import type { AuditLog } from '../../storage/audit/audit-log.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'

export const verify = operation({
  name: 'audit.verify',
  permission: 'audit',
  despiteLog: true,
  input: z.strictObject({}),
  output: verdict,
  request: (options: Record<string, never> = {}) => options,
  run: (_, call) => verifyLog(call),
})

/** Checks the tenant's chain. It needs no store, and uses the store's anchor where there is one. */
export async function verifyLog(call: Call): Promise<Verdict> {
  const { tenant } = call.caller
  await unlessFault(call.recorder.drain(tenant))
  const anchor = await unlessFault(call.read(async ({ state }) => state.anchor))
  return checkLog(call.runtime.log, tenant, anchor)
}

export function checkLog(log: AuditLog, tenant: string, seen: Head | undefined): Promise<Verdict> {
  const anchor = seen && seen.size > 0 ? seen : undefined
  return log.read(tenant, async ({ events, names }) => {
    const forged = (await names.all()).filter((name) => name.id !== nameId(name.salt, name))
    const forgedNames = new Set(forged.map(({ id }) => id))
    return checkChain(events.pages(), { tenant, head: await events.head(), anchor, forgedNames })
  })
}
