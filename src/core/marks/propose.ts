import {
  type Hold,
  isOpen,
  isPlainRetraction,
  type Mark,
  type NewMark,
  questionOf,
} from '../../model/marks/marks.ts'
import type { Moment } from '../../model/time.ts'

/** Proposes a retraction. Idempotent, and a proposal that was rejected before does not contest the memory again. */
export function propose(
  mark: NewMark,
  hold: Hold,
  earlier: readonly Mark[],
  present: Moment,
): NewMark[] {
  const asked = earlier.filter(isPlainRetraction)
  if (asked.some((before) => before.type === mark.type && isOpen(before, present))) return []
  const wasDeclined = asked.some(({ lifted }) => lifted && lifted.outcome !== 'dropped')
  return [{ ...mark, question: questionOf(wasDeclined ? 'rejected_before' : hold, present.clock) }]
}
