import * as z from 'zod'
import { type Checkpoint, checkpoint, signCheckpoint } from '../../model/audit/checkpoint.ts'
import { describeFault } from '../../model/audit/verdict.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { verifyLog } from './verify.ts'

export const makeCheckpoint = operation({
  name: 'audit.checkpoint',
  summary: 'Sign a checkpoint of the audit log',
  args: [],
  permission: 'audit',
  input: z.strictObject({}),
  output: checkpoint,
  async run(_, call) {
    // Take the head before verifying, so that everything signed has been verified.
    const made = await checkpointNow(call)
    const found = await verifyLog(call, made)
    if (found.ok) return made
    const remedy = 'A damaged log is not signed. Put a backup of it in its place.'
    throw new AsknownError('CORRUPT', `${describeFault(found)} ${remedy}`)
  },
})

/** Signs only events that are on disk, so that a power cut cannot make an intact log fail the checkpoint. */
export async function checkpointNow(call: Call): Promise<Checkpoint> {
  const { tenant } = call.caller
  const { head } = await call.recorder.drain(tenant)
  return signCheckpoint(call.keys.signer, tenant, head, call.runtime.clock())
}
