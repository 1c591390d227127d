import { groupBy, unique } from '../../model/collections.ts'
import { isOpen, isPlainRetraction, type Mark } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { isStronger } from '../../model/origin.ts'
import { stands } from '../../model/standing/standing.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../lookup/lookup.ts'
import { assess } from '../lookup/standing-inputs.ts'

/** The most questions in one case. Any others about the same memory form its next case. */
const MOST_QUESTIONS = 10

/** The open questions about one memory, which one verdict settles. */
export interface Case {
  memory: Outline
  /** Oldest first. */
  questions: [Mark, ...Mark[]]
  /** The memories that it would replace or correct, or seems to contradict. */
  against: Outline[]
}

/** The id under which a question is listed and settled: that of the newer memory, if there is one. */
export function subjectOf({ memory, other }: Mark): string {
  return other ?? memory
}

/** An id for a case's set of questions. It changes whenever the set does. */
export function questionIdOf({ questions }: Case): string {
  return `q${questions.map(({ seq }) => seq).join('.')}`
}

/** Orders the two sides of a conflict: the memory that accepting ends, then the memory that replaces it. */
export function orderOf(newcomer: Outline, earlier: Outline): [old: Outline, next: Outline] {
  // A new note about the time before an explicitly dated memory does not replace that memory.
  const isDatedLater =
    earlier.validFrom !== earlier.recordedAt && newcomer.validFrom < earlier.validFrom
  return isDatedLater ? [newcomer, earlier] : [earlier, newcomer]
}

/** Whether a question arises from the memory's own write, and not from another actor's proposal. */
export function isOwnWord(mark: Mark, { actor, origin }: Outline): boolean {
  const isAbout = isPlainRetraction(mark) || mark.type === 'move'
  return !isAbout && mark.actor === actor && !isStronger(origin, mark.origin)
}

/** Other actors' proposals about a memory are settled first, and separately from the memory's own questions. */
function firstCase(questions: Case['questions'], memory: Outline): Case['questions'] {
  const foreign = questions.find((mark) => !isOwnWord(mark, memory))
  if (!foreign) return [questions[0], ...questions.slice(1, MOST_QUESTIONS)]
  const alike = isPlainRetraction(foreign) ? questions.filter(isPlainRetraction) : []
  return [foreign, ...alike.filter((mark) => mark !== foreign)]
}

/** By memory id, the open cases in which the caller can see every memory involved. */
export async function casesOf(
  call: Call,
  tables: Tables,
  ids: readonly string[],
): Promise<Map<string, Case>> {
  const questions = [
    ...(await tables.marks.find('memory', ids)).filter(({ other }) => other === undefined),
    ...(await tables.marks.find('other', ids)),
  ].filter((mark) => isOpen(mark, call.present))
  const involved = unique(questions.flatMap((mark) => [mark.memory, subjectOf(mark)]))
  const seen = await outlinesInReach(tables, call.clearance, involved)
  const assessment = await assess(call, tables, [...seen.values()], call.present)
  const stillStands = (id: string): boolean => {
    const memory = seen.get(id)
    return memory !== undefined && stands(assessment.statusOf(memory).standing)
  }
  // A conflict is over once either side is no longer in use.
  const live = questions
    .filter((mark) => mark.type !== 'conflict' || [mark.memory, subjectOf(mark)].every(stillStands))
    .sort((a, b) => a.seq - b.seq)

  const cases = new Map<string, Case>()
  for (const [id, all] of groupBy(live, subjectOf)) {
    const memory = seen.get(id)
    if (!memory) continue
    const open = firstCase(all, memory)
    if (!open.every((mark) => seen.has(mark.memory))) continue
    const targets = unique(open.flatMap((mark) => (mark.other ? mark.memory : [])))
    cases.set(id, { memory, questions: open, against: targets.flatMap((id) => seen.get(id) ?? []) })
  }
  return cases
}
