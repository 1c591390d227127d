import { keyBy } from '../../model/collections.ts'
import { echoesFrame } from '../../model/frame-marks.ts'
import type { Kind } from '../../model/memory.ts'
import { afterSave } from '../../model/screening/flood.ts'
import { isDistrust, isSuspicion, type NewMark } from '../../model/standing/marks.ts'
import type { Writer, WriterTrust } from '../../model/trust/writer.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { addOutcomes, type NewOutcome } from '../govern/trust/judgement.ts'
import type { Conduct } from './admission.ts'
import type { Addition } from './plan.ts'
import type { Precedents } from './precedents.ts'
import type { Prepared } from './prepare.ts'

/** More suspects in one call say no more of their writer, which is blocked by then. */
const MOST_FINDINGS = 30

/** A writer in one call. An owner has no writer, and nothing is held against it. */
export interface WriterState extends Conduct {
  /** With this save counted. */
  writer: Writer | undefined
}

/** These come by the hundred: a conversation's turns, and the entries of a framework's store. */
const BULK: readonly Kind[] = ['turn', 'document']

/** Those, episodes and a batch, such as an import's, are no flood. */
export function writerStateOf({ writer, present }: Call, writes: readonly Prepared[]): WriterState {
  const isOnProbation = writer?.status === 'probation'
  const [write] = writes
  if (!writer || !write || writes.length > 1 || BULK.includes(write.draft.kind) || write.draft.form)
    return { writer, isOnProbation, isFlooding: false }
  const [burst, isFlooding] = afterSave(writer.burst, write.draft.text, present.clock)
  return { writer: { ...writer, burst }, isOnProbation, isFlooding }
}

/**
 * Records what became of a call's new memories, and holds that to their writer's account. Gives the
 * writer's trust if that has just fallen too low.
 */
export async function account(
  call: Call,
  tables: Tables,
  { writer, additions, precedents }: WriterState & Written,
): Promise<{ writer?: WriterTrust }> {
  const quarantined = additions.filter((addition) => isSuspicion(holdOn(addition)))
  if (quarantined.length > 0) call.record({ quarantined: quarantined.length })
  if (!writer || additions.length === 0) return {}

  const admitted = additions.filter((addition) => !isDistrust(holdOn(addition)))
  const updated = { ...writer, writes: writer.writes + admitted.length }
  const faults = quarantined.filter((one) => isFault(one, writer, precedents))
  const findings = [...keyBy(faults, ({ write }) => write.digest).values()]
    .slice(0, MOST_FINDINGS)
    .map(({ memory }): NewOutcome => ({ type: 'quarantined', memory: memory.id, relayed: false }))
  if (findings.length === 0) return tables.writers.save(updated).then(() => ({}))
  const trust = await addOutcomes(call, tables, updated, findings)
  return trust.status === 'trusted' ? {} : { writer: trust }
}

interface Written {
  precedents: Precedents
  additions: readonly Addition[]
}

function holdOn({ marks }: Addition): NonNullable<NewMark['question']>['reason'] | undefined {
  return marks.find(({ type }) => type === 'hold')?.question?.reason
}

/**
 * A flood counts once, and so does one suspect text. It is no fault to pass on words that are not the
 * writer's: a turn that it captures, a page that it labels as external, what it cites, or a bundle.
 */
function isFault(
  addition: Addition,
  { burst }: Writer,
  { suspected, quarantined }: Precedents,
): boolean {
  const { origin, draft, digest } = addition.write
  if (suspected.has(digest)) return false
  if (holdOn(addition) === 'flood') return burst.flooded === 1
  const isPassedOn =
    draft.capturedFrom !== undefined ||
    origin === 'external' ||
    draft.cites.some((id) => quarantined.has(id))
  return !isPassedOn && !echoesFrame(draft.text)
}
