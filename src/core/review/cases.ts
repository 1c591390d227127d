import { groupBy, unique } from '../../model/collections.ts'
import { isOpen, isPlainRetraction, type Mark } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { isStronger } from '../../model/origin.ts'
import { stands } from '../../model/standing/standing.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../lookup/lookup.ts'
import { assess } from '../lookup/standing-inputs.ts'

/** Any more about one memory make its next case. */
const MOST_QUESTIONS = 10

/** The open questions about one memory, which one verdict settles. */
export interface Case {
  memory: Outline
  /** Oldest first. */
  questions: [Mark, ...Mark[]]
  /** What it would replace or correct, or seems to contradict. */
  against: Outline[]
}

/** The memory under whose id a question is listed and settled: the newcomer, if there is one. */
export function subjectOf({ memory, other }: Mark): string {
  return other ?? memory
}

/** Names a case's questions. Another question, or one more, gives another id. */
export function questionIdOf({ questions }: Case): string {
  return `q${questions.map(({ seq }) => seq).join('.')}`
}

/** Of the two sides of a conflict, the one that accepting ends, and then the one that takes its place. */
export function orderOf(newcomer: Outline, earlier: Outline): [old: Outline, next: Outline] {
  // A note that fills in the time before a dated one does not take that one's place.
  const isDatedLater =
    earlier.validFrom !== earlier.recordedAt && newcomer.validFrom < earlier.validFrom
  return isDatedLater ? [newcomer, earlier] : [earlier, newcomer]
}

/** Whether a question comes of what the memory's own author said, and not of another's proposal. */
export function isOwnWord(mark: Mark, { actor, origin }: Outline): boolean {
  const isAbout = isPlainRetraction(mark) || mark.type === 'move'
  return !isAbout && mark.actor === actor && !isStronger(origin, mark.origin)
}

/** What others ask about a memory is settled apart from its own word, and first. */
function firstCase(questions: Case['questions'], memory: Outline): Case['questions'] {
  const foreign = questions.find((mark) => !isOwnWord(mark, memory))
  if (!foreign) return [questions[0], ...questions.slice(1, MOST_QUESTIONS)]
  const alike = isPlainRetraction(foreign) ? questions.filter(isPlainRetraction) : []
  return [foreign, ...alike.filter((mark) => mark !== foreign)]
}

/** The cases of those of these memories that have one, and that the caller can see whole. */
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
  // A conflict is over once either side has given way.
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
