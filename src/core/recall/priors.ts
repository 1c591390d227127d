import { TRAITS } from '../../model/index/entry.ts'
import { DEFAULT_IMPORTANCE } from '../../model/memory/memory.ts'
import type { Corpus } from './corpus.ts'
import type { Query } from './query.ts'
import { NONE } from './threads.ts'
import { WEIGHTS } from './weights.ts'

export function importanceOf({ docValues }: Corpus, memory: number): number {
  return 1 + WEIGHTS.importance * (docValues.importance(memory) - DEFAULT_IMPORTANCE)
}

/** Boosts a turn that mentions a time, since it reports an event, and any such memory if the query asks "when". */
export function datedness({ docValues }: Corpus, memory: number, { asksWhen }: Query): number {
  if (!docValues.hasTrait(memory, TRAITS.tellsWhen)) return 1
  return (docValues.isTurn(memory) ? WEIGHTS.datedTurn : 1) * (asksWhen ? WEIGHTS.datedAnswer : 1)
}

/** Damps turns that seldom answer a question: short ones such as "Thanks!", and those that are not the user's. */
export function substanceOf({ docValues, threads }: Corpus, memory: number): number {
  if (!docValues.isTurn(memory)) return 1
  const { shortTurnTerms, shortestTurn, othersTurn, addressingTurn, openingTurn } = WEIGHTS
  const length = Math.min(1, docValues.length(memory) / shortTurnTerms)
  const opens = threads.previous[memory] === NONE && threads.threadOf[memory] !== NONE
  return (
    (shortestTurn + (1 - shortestTurn) * length) *
    (docValues.origin(memory) === 'user' ? 1 : othersTurn) *
    (docValues.hasTrait(memory, TRAITS.addresses) ? addressingTurn : 1) *
    (opens ? openingTurn : 1)
  )
}
