import { TRAITS } from '../../model/index/entry.ts'
import type { Corpus } from './corpus.ts'
import { NONE } from './threads.ts'
import { WEIGHTS } from './weights.ts'

/** A score for each memory of a corpus. Most are zero, so it also lists those that are not. */
export class Tally {
  readonly scored: number[] = []
  readonly #size: number
  #scores: Float64Array | undefined
  #greatest = 0

  constructor(size: number) {
    this.#size = size
  }

  /** The memories with a score in any of the tallies, once each. */
  static scoredByAny(tallies: readonly Tally[]): number[] {
    const used = tallies.filter(({ isEmpty }) => !isEmpty)
    return used.reduce<number[]>((found, { scored }, at) => {
      const earlier = used.slice(0, at)
      const isNew = (memory: number): boolean => earlier.every((other) => other.of(memory) === 0)
      return found.concat(at === 0 ? scored : scored.filter(isNew))
    }, [])
  }

  get isEmpty(): boolean {
    return this.scored.length === 0
  }

  get greatest(): number {
    return this.#greatest
  }

  of(memory: number): number {
    return this.#scores?.[memory] ?? 0
  }

  /** Returns the memory's score so far. */
  add(memory: number, score: number): number {
    if (score <= 0) return this.of(memory)
    this.#scores ??= new Float64Array(this.#size)
    const before = this.#scores[memory] ?? 0
    if (before === 0) this.scored.push(memory)
    this.#scores[memory] = before + score
    this.#greatest = Math.max(this.#greatest, before + score)
    return before + score
  }

  /** Adds to each turn a share of its neighbouring turns' scores. */
  addSharesOf(own: Tally, { threads, docValues }: Corpus): void {
    if (threads.lengths.length === 0) return
    const { fromEarlierTurns, fromLaterTurns, fromQuestion } = WEIGHTS
    const toAnswers = [fromQuestion, ...fromEarlierTurns.slice(1)]
    const lend = (from: number, along: Int32Array, shares: readonly number[]): void => {
      let turn = from
      for (const share of shares) {
        turn = along[turn] ?? NONE
        if (turn === NONE) return
        this.add(turn, share * own.of(from))
      }
    }
    for (const turn of own.scored) {
      lend(turn, threads.next, docValues.hasTrait(turn, TRAITS.asks) ? toAnswers : fromEarlierTurns)
      lend(turn, threads.previous, fromLaterTurns)
    }
  }
}
