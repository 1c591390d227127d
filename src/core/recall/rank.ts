import TinyQueue from 'tinyqueue'
import type { Cards } from '../../model/index/cards.ts'
import { DEFAULT_IMPORTANCE } from '../../model/memory.ts'
import type { Instant, Period } from '../../model/time.ts'
import type { Corpus } from './corpus.ts'
import { match } from './match.ts'
import type { Query } from './query.ts'
import { NONE, type Threads, threadsOf } from './threads.ts'
import { WEIGHTS } from './weights.ts'

export interface Ranked {
  seq: number
  score: number
}

/** Scores every memory that bears on the query, and yields them best first; of equals, the newest. */
export function* rank(corpus: Corpus, query: Query): Generator<Ranked, void> {
  const { cards } = corpus
  const threads = threadsOf(corpus)
  const matches = match(corpus, threads, query.terms)
  const scores = withNeighbours(matches.memories, threads)
  const threadScale = greatest(matches.memories) / (greatest(matches.threads) || 1)

  const candidates: number[] = []
  for (let memory = 0; memory < scores.length; memory++) {
    const score = scores[memory] ?? 0
    if (score === 0) continue
    const thread = threads.threadOf[memory] ?? NONE
    // A memory outside any thread is its own, so that notes and turns compete on equal terms.
    const context = thread === NONE ? score : threadScale * (matches.threads[thread] ?? 0)
    const speaker = matches.byNamedSpeaker[memory] ? WEIGHTS.speaker : 1
    scores[memory] =
      (score + WEIGHTS.thread * context) * speaker * boost(cards, memory, query.periods)
    candidates.push(memory)
  }

  const scoreOf = (memory: number): number => scores[memory] ?? 0
  const best = new TinyQueue(
    candidates,
    (a, b) => scoreOf(b) - scoreOf(a) || cards.seq(b) - cards.seq(a),
  )
  for (let memory = best.pop(); memory !== undefined; memory = best.pop()) {
    yield { seq: cards.seq(memory), score: scoreOf(memory) }
  }
}

/** Each turn's own score, and its share of those around it. */
function withNeighbours(own: Float64Array, { previous, next }: Threads): Float64Array {
  const scores = own.slice()
  const lend = (from: number, along: Int32Array, shares: readonly number[]): void => {
    let turn = from
    for (const share of shares) {
      turn = along[turn] ?? NONE
      if (turn === NONE) return
      scores[turn] = (scores[turn] ?? 0) + share * (own[from] ?? 0)
    }
  }
  for (let memory = 0; memory < own.length; memory++) {
    if (own[memory] === 0) continue
    lend(memory, next, WEIGHTS.fromEarlierTurns)
    lend(memory, previous, WEIGHTS.fromLaterTurns)
  }
  return scores
}

function boost(cards: Cards, memory: number, periods: readonly Period[]): number {
  const importance = 1 + WEIGHTS.importance * (cards.importance(memory) - DEFAULT_IMPORTANCE)
  const timely = periods.length > 0 && isInAny(periods, cards.observedAt(memory))
  const turn = cards.isTurn(memory) ? turnWorth(cards, memory) : 1
  return importance * (timely ? WEIGHTS.period : 1) * turn
}

function isInAny(periods: readonly Period[], instant: Instant): boolean {
  return periods.some(({ from, until }) => from <= instant && instant < until)
}

/** "Thanks!" is seldom the answer, and what an assistant said less often than what the user did. */
function turnWorth(cards: Cards, turn: number): number {
  const { shortTurnTerms, shortestTurn, othersTurn } = WEIGHTS
  const substance = Math.min(1, cards.length(turn) / shortTurnTerms)
  const author = cards.origin(turn) === 'user' ? 1 : othersTurn
  return author * (shortestTurn + (1 - shortestTurn) * substance)
}

function greatest(scores: Float64Array): number {
  let most = 0
  for (let at = 0; at < scores.length; at++) most = Math.max(most, scores[at] ?? 0)
  return most
}
