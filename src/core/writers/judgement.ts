import type { Outline } from '../../model/memory/memory.ts'
import { type Outcome, type OutcomeType, trustOf } from '../../model/trust/score.ts'
import { rounded, type Writer, type WriterTrust } from '../../model/trust/writer.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { newWriter } from './writers.ts'

export type NewOutcome = Pick<Outcome, 'type' | 'memory' | 'relayed'>

const ALIKE: Partial<Record<OutcomeType, OutcomeType>> = { rejected: 'voided' }

/** Adds outcomes to a writer's record, and saves the writer. A memory counts once per outcome type. */
export async function addOutcomes(
  call: Call,
  tables: Tables,
  writer: Writer,
  findings: readonly NewOutcome[],
): Promise<WriterTrust> {
  const now = call.present.clock
  const outcomes = await tables.outcomes.of(writer.id)
  const kindOf = ({ type, memory }: NewOutcome): string => `${ALIKE[type] ?? type} ${memory}`
  const known = new Set(outcomes.filter(({ memory }) => memory).map(kindOf))
  for (const finding of findings.filter((one) => !known.has(kindOf(one)))) {
    const outcome = { ...finding, at: now, writes: writer.writes }
    await tables.outcomes.insert(writer, ++tables.state.lastTrust, outcome)
    outcomes.push(outcome)
  }
  const { score, status } = trustOf(writer.firstSeen, outcomes, now).trust
  tables.writers.save([{ ...writer, status }])
  if (status !== writer.status) call.record({ trust: status })
  const { actor, user } = writer
  return { actor, ...(user !== undefined && { user }), score: rounded(score), status }
}

/**
 * Adds an owner's verdict on a memory to its writer's record. Returns the writer's trust, unless it was and remains
 * `trusted`. A verdict from one user's scope affects the writer only for that user.
 */
export async function judge(
  call: Call,
  tables: Tables,
  memory: Outline,
  type: OutcomeType,
): Promise<{ writer?: WriterTrust }> {
  const { caller } = call
  const { id, actor, origin } = memory
  if (!caller.oversees || origin === 'user' || origin === 'tool') return {}
  if (memory.kind === 'turn' && (await isOthersTurn(tables, id))) return {}
  const author = await tables.writers.named({ actor, user: userBehind(memory) })
  if (!author) return {}
  const user = caller.scope.user ?? author.user
  const writer =
    user === author.user
      ? author
      : ((await tables.writers.named({ actor, user })) ?? newWriter(call, tables, { actor, user }))
  const finding = { type, memory: id, relayed: origin === 'external' }
  const trust = await addOutcomes(call, tables, writer, [finding])
  return trust.status === 'trusted' && writer.status === 'trusted' ? {} : { writer: trust }
}

/** Whether a turn is a person's or a tool's. A writer is not blamed for words that it only captured. */
async function isOthersTurn({ memories }: Tables, id: string): Promise<boolean> {
  const [turn] = await memories.turnsAmong([id])
  return (turn?.speaker ?? 'assistant') !== 'assistant'
}

/** The user of the scope that a memory was written from. */
export function userBehind({ scope, writtenFrom }: Outline): string | undefined {
  return scope.user ?? writtenFrom?.user
}
