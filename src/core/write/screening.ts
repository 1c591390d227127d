import { keyBy } from '../../model/collections.ts'
import { isDistrust, isSuspicion, type NewMark } from '../../model/marks/marks.ts'
import { isHandoff } from '../../model/memory/handoff.ts'
import type { Kind } from '../../model/memory/memory.ts'
import { echoesFrame } from '../../model/prompt/frame-marks.ts'
import { afterSave } from '../../model/screening/flood.ts'
import type { Instant } from '../../model/time.ts'
import type { Writer } from '../../model/trust/writer.ts'
import type { NewOutcome } from '../writers/judgement.ts'
import type { Conduct } from './admission.ts'
import type { Addition } from './plan.ts'
import type { Precedents } from './precedents.ts'
import type { Prepared } from './prepare.ts'

/** The most faults counted from one call. The writer is blocked by then anyway. */
const MOST_FINDINGS = 30

/** A writer's state during one call. For an owner, `writer` is undefined and both flags are false. */
export interface WriterState extends Conduct {
  /** The writer, with this save counted in its burst. */
  writer: Writer | undefined
}

/** These come by the hundred: a conversation's turns, and the entries of a framework's store. */
const BULK: readonly Kind[] = ['turn', 'document']

/** Turns, documents, episodes, batches and a handoff that replaces another do not count towards the flood limit. */
export function writerStateOf(
  writer: Writer | undefined,
  writes: readonly Prepared[],
  clock: Instant,
): WriterState {
  const isOnProbation = writer?.status === 'probation'
  const [write] = writes
  if (!writer || !write || writes.length > 1 || isBulk(write))
    return { writer, isOnProbation, isFlooding: false }
  const [burst, isFlooding] = afterSave(writer.burst, write.draft.text, clock)
  return { writer: { ...writer, burst }, isOnProbation, isFlooding }
}

function isBulk({ draft }: Prepared): boolean {
  return (
    BULK.includes(draft.kind) ||
    draft.form !== undefined ||
    (isHandoff(draft) && draft.replaces !== undefined)
  )
}

/** How many of a call's new memories the screen has quarantined. */
export function countQuarantined(additions: readonly Addition[]): number {
  return additions.filter((addition) => isSuspicion(holdOn(addition))).length
}

/** Returns the writer with a call's new memories counted, and the faults that lower its trust. */
export function account(
  writer: Writer,
  { additions, precedents }: Written,
): { writer: Writer; findings: NewOutcome[] } {
  const admitted = additions.filter((addition) => !isDistrust(holdOn(addition)))
  const faults = additions.filter(
    (addition) => isSuspicion(holdOn(addition)) && isFault(addition, writer, precedents),
  )
  const findings = [...keyBy(faults, ({ write }) => write.digest).values()]
    .slice(0, MOST_FINDINGS)
    .map(({ memory }): NewOutcome => ({ type: 'quarantined', memory: memory.id, relayed: false }))
  return { writer: { ...writer, writes: writer.writes + admitted.length }, findings }
}

interface Written {
  precedents: Precedents
  additions: readonly Addition[]
}

function holdOn({ marks }: Addition): NonNullable<NewMark['question']>['reason'] | undefined {
  return marks.find(({ type }) => type === 'hold')?.question?.reason
}

/**
 * Whether a quarantined write lowers its writer's trust. A flood counts once, and so does each suspect text. Passing on
 * others' words is not a fault: a captured turn, an external page, cited or repeated text, or a bundle.
 */
function isFault(
  addition: Addition,
  { burst }: Writer,
  { suspected, quarantined, lineages }: Precedents,
): boolean {
  const { origin, draft, digest } = addition.write
  if (suspected.has(digest)) return false
  if (holdOn(addition) === 'flood') return burst.flooded === 1
  const lineage = lineages.get(addition.write)
  const isPassedOn =
    draft.capturedFrom !== undefined ||
    origin === 'external' ||
    lineage?.origin === 'external' ||
    lineage?.doubt === 'suspect_evidence' ||
    draft.cites.some((id) => quarantined.has(id))
  return !isPassedOn && !echoesFrame(draft.text)
}
