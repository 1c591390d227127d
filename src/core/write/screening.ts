import { echoesFrame } from '../../model/frame.ts'
import { afterSave, isFlood } from '../../model/screening/flood.ts'
import { isDistrust, isSuspicion, type NewMark } from '../../model/standing/marks.ts'
import type { Instant } from '../../model/time.ts'
import type { Writer } from '../../model/trust/writer.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { addOutcomes, type Finding } from '../govern/trust/judgement.ts'
import type { Conduct } from './admission.ts'
import type { Addition } from './plan.ts'
import type { Prepared } from './prepare.ts'

/** More suspects in one call say no more of their writer, which is blocked by then. */
const MOST_FINDINGS = 30

/** A writer in one call. An owner has no writer, and nothing is held against it. */
export interface Visit extends Conduct {
  /** With this save counted. */
  writer: Writer | undefined
}

/** A conversation's turns and a batch, such as an import's, are no flood. */
export function visitOf({ writer }: Call, writes: readonly Prepared[], now: Instant): Visit {
  const isOnProbation = writer?.status === 'probation'
  const [write] = writes
  if (!writer || !write || writes.length > 1 || write.draft.kind === 'turn')
    return { writer, isOnProbation, isFlooding: false }
  const burst = afterSave(writer.burst, write.draft.text, now)
  return { writer: { ...writer, burst }, isOnProbation, isFlooding: isFlood(burst) }
}

/** Records what became of a call's new memories, and holds that to their writer's account. */
export async function account(
  call: Call,
  tables: Tables,
  { writer, additions }: Visit & { additions: readonly Addition[] },
  now: Instant,
): Promise<void> {
  const quarantined = additions.filter((addition) => isSuspicion(holdOn(addition)))
  if (quarantined.length > 0) call.record({ quarantined: quarantined.length })
  if (!writer || additions.length === 0) return

  const admitted = additions.filter((addition) => !isDistrust(holdOn(addition)))
  const updated = { ...writer, writes: writer.writes + admitted.length }
  const floodedBefore = call.writer !== undefined && isFlood(call.writer.burst)
  const findings = quarantined
    .filter((addition) => isToBlame(addition, floodedBefore))
    .slice(0, MOST_FINDINGS)
    .map(({ memory }): Finding => ({ type: 'quarantined', memory: memory.id, relayed: false }))
  await (findings.length > 0
    ? addOutcomes(call, tables, updated, findings, now)
    : tables.writers.save(updated))
}

function holdOn({ marks }: Addition): NonNullable<NewMark['question']>['reason'] | undefined {
  return marks.find(({ type }) => type === 'hold')?.question?.reason
}

/** A flood counts once. To pass on a poisoned page, labelled as external, is no fault, nor is an echo. */
function isToBlame(addition: Addition, floodedBefore: boolean): boolean {
  const reason = holdOn(addition)
  if (reason === 'flood') return !floodedBefore
  const { origin, draft } = addition.write
  return reason !== 'suspect_evidence' && origin !== 'external' && !echoesFrame(draft.text)
}
