import * as z from 'zod'
import { type Attestation, attestation, headIn } from '../../model/audit/checkpoint.ts'
import { type Verdict, verdict } from '../../model/audit/verdict.ts'
import { unlessFault } from '../../model/errors.ts'
import { isGenuine } from '../../model/keys/signature.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWholeTenant } from '../../model/scope.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { checkLog, checkNewEvents, type Evidence, evidenceOf } from '../log/check.ts'
import { loggedSigningKeys } from '../log/signing-keys.ts'
import { discrepanciesOf } from './discrepancies.ts'

const input = z.strictObject({
  /** A checkpoint that was kept elsewhere, or a person's receipt. The log must pass through it. */
  checkpoint: attestation.optional(),
  /** Also check each stored memory against its commitment in the log. */
  deep: z.boolean().default(false),
})
export type VerifyOptions = z.input<typeof input>

export const verify = operation({
  name: 'audit.verify',
  summary: 'Check the audit chain',
  permission: 'audit',
  despiteLog: true,
  input,
  output: verdict,
  async run({ checkpoint, deep }, call) {
    const ofLog = await verifyLog(call, checkpoint)
    const found = deep && ofLog.ok ? await verifyMemories(call, ofLog) : ofLog
    // A bad checkpoint signature says nothing about the log, so it is not recorded as a verification.
    if (found.fault !== 'signature')
      call.record({ verified: { ok: found.ok, size: found.size, deep } })
    return found
  },
})

/** Verifies the tenant's chain, and the store's log head if the store is readable. */
export async function verifyLog(call: Call, kept?: Attestation): Promise<Verdict> {
  const { tenant } = call.caller
  const evidence = await evidenceFor(call)
  const own = evidence.logHead && call.keys.publicKeys
  // A store that went back in time has lost its newer keys. Their checkpoints still count.
  const isLost =
    kept &&
    own &&
    !own.includes(kept.key) &&
    (await loggedSigningKeys(call.runtime, tenant)).includes(kept.key)
  const isForeign =
    kept !== undefined && (kept.tenant !== tenant || !isGenuine(kept, isLost ? kept.key : own))
  const checkpoint = kept && !isForeign ? headIn(kept) : undefined
  const keys = [...(evidence.keys ?? []), ...(kept && !isForeign && !isLost ? [kept.key] : [])]
  const found = await checkLog(call.runtime.log, tenant, { ...evidence, checkpoint, keys })
  return found.ok && isForeign ? { ...found, ok: false, fault: 'signature' } : found
}

/**
 * Verifies the events since the last verification that the log records, and records the new position. Anyone who
 * could forge that record could also edit an older event, and the rotating recheck of older events finds both.
 */
export async function verifyNewEvents(call: Call): Promise<Verdict> {
  const evidence = await evidenceFor(call)
  const { recheckedTo, ...found } = await checkNewEvents(
    call.runtime.log,
    call.caller.tenant,
    evidence,
  )
  call.record({ verified: { ok: found.ok, size: found.size, deep: false, recheckedTo } })
  return found
}

/** Drains the store's outbox into the log first. */
async function evidenceFor(call: Call): Promise<Evidence> {
  await unlessFault(call.recorder.drain(call.caller.tenant))
  const logHead = await unlessFault(call.read(async ({ state }) => state.logHead))
  return logHead ? evidenceOf(logHead, call.keys) : {}
}

async function verifyMemories(call: Call, ofLog: Verdict): Promise<Verdict> {
  const { checked, found } = await discrepanciesOf(call)
  const [first] = found
  // The chain covers the whole tenant, so a narrower scope must not see its memory ids.
  const shown = isWholeTenant(call.caller.scope) ? found.slice(0, LIMITS.relatives) : []
  const memories = { checked, faulty: found.length, faults: shown }
  if (!first) return { ...ofLog, memories }
  return { ...ofLog, ok: false, fault: first.fault, ...(first.at && { at: first.at }), memories }
}
