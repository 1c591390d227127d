import TinyQueue from 'tinyqueue'
import type { Corpus } from './corpus.ts'
import { match } from './match.ts'
import { meaningOf, type Nearness } from './nearness.ts'
import { datedness, importanceOf, substanceOf } from './priors.ts'
import type { Query } from './query.ts'
import { Relevance } from './relevance.ts'
import type { Signals } from './signals.ts'
import { Tally } from './tally.ts'
import { NONE } from './threads.ts'
import { timelyIn } from './timeliness.ts'
import { WEIGHTS } from './weights.ts'

export interface Ranked {
  /** The memory's number in the corpus. */
  place: number
  seq: number
  score: number
}

type Part = [name: keyof Signals['parts'], scores: Tally]
type Factor = [name: keyof Signals['factors'], of: (memory: number) => number, most: number]

/** The scores of every memory in a corpus that matches a query. */
export class Ranking {
  readonly #judge: () => Relevance
  #relevance: Relevance | undefined
  readonly #corpus: Corpus
  readonly #parts: readonly Part[]
  readonly #factors: readonly Factor[]
  readonly #found: readonly number[]

  constructor(corpus: Corpus, query: Query, nearness: Nearness) {
    const { threads, docValues } = corpus
    const words = match(corpus, query.words)
    // The other signals are shares of the best match.
    const unit = words.best || 1
    const neighbours = new Tally(docValues.count)
    neighbours.addSharesOf(words.memories, corpus)
    const meaning = meaningOf(corpus, nearness, { unit, matched: words.memories })

    const matched = [words.memories, neighbours, meaning]
    const timely = timelyIn(corpus, query)
    const period = new Tally(docValues.count)
    // A period adds memories by itself only if the query has no subject, or its subject matched something.
    if (query.isOnlyPeriod || matched.some(({ isEmpty }) => !isEmpty))
      for (const memory of timely.scored) period.add(memory, WEIGHTS.periodAlone * unit)
    this.#judge = () => new Relevance(corpus, query, nearness, timely)
    const scored = Tally.scoredByAny([...matched, period])
    const found = query.isUnasked
      ? scored.filter((memory) => this.relevance.of(memory) >= 1)
      : scored

    const thread = new Tally(docValues.count)
    const threadScale = (WEIGHTS.thread * unit) / words.threads.greatest
    for (const turn of words.threads.isEmpty ? [] : found)
      thread.add(turn, threadScale * words.threads.of(threads.threadOf[turn] ?? NONE))

    const parts: Part[] = [
      ['words', words.memories],
      ['meaning', meaning],
      ['neighbours', neighbours],
      ['thread', thread],
      ['period', period],
    ]
    const boost = (name: Factor[0], by: number, marked: Tally): Factor[] =>
      marked.isEmpty ? [] : [[name, (memory) => 1 + (by - 1) * Math.min(1, marked.of(memory)), by]]
    this.#corpus = corpus
    this.#found = found
    this.#parts = parts.filter(([, { isEmpty }]) => !isEmpty)
    this.#factors = [
      ...boost('speaker', WEIGHTS.speaker, words.spoken),
      ...boost('period', WEIGHTS.period, timely),
      [
        'dated',
        (memory) => datedness(corpus, memory, query),
        WEIGHTS.datedTurn * (query.asksWhen ? WEIGHTS.datedAnswer : 1),
      ],
      ['substance', (memory) => substanceOf(corpus, memory), WEIGHTS.openingTurn],
      ['importance', (memory) => importanceOf(corpus, memory), 1 + 2 * WEIGHTS.importance],
    ]
  }

  /** Computed lazily, since the ranking of claimants seldom needs it. */
  get relevance(): Relevance {
    this.#relevance ??= this.#judge()
    return this.#relevance
  }

  /** Ties go to the newest memory. Old versions are left out. */
  bestFirst(only?: (place: number) => boolean): Generator<Ranked, void> {
    const isWanted = (place: number): boolean =>
      !this.#corpus.isOldVersion(place) && (only?.(place) ?? true)
    return this.#inOrder(this.#found.filter(isWanted))
  }

  /** Like `bestFirst`, plus the `count` old versions that match best. */
  withOldVersions(count: number): Generator<Ranked, void> {
    const sums = this.#sums()
    const best = new TinyQueue<number>([], (a, b) => sums.of(a) - sums.of(b))
    const current = this.#found.filter((place) => {
      if (!this.#corpus.isOldVersion(place)) return true
      if (best.length < count || sums.of(place) > sums.of(best.peek() ?? place)) best.push(place)
      if (best.length > count) best.pop()
      return false
    })
    return this.#inOrder(current.concat(best.data))
  }

  *#inOrder(found: readonly number[]): Generator<Ranked, void> {
    const { docValues } = this.#corpus
    const queue = new TinyQueue<Ranked>([], (a, b) => b.score - a.score || b.seq - a.seq)
    const greatestFactor = this.#factors.reduce((product, [, , most]) => product * most, 1)
    const waiting = this.#sums()
    // Usually only the first few results are read. So a memory's factors are computed lazily, once its sum times the
    // greatest possible factors could make it the next result.
    for (let least = waiting.greatest / 2, above = Infinity; ; above = least, least /= 2) {
      const isLast = least < waiting.greatest / 64 || least === 0
      for (const place of found) {
        const sum = waiting.of(place)
        if (sum < above && (isLast || sum >= least))
          queue.push({ place, seq: docValues.seq(place), score: sum * this.#factorOf(place) })
      }
      const beyondReach = isLast ? 0 : least * greatestFactor
      while ((queue.peek()?.score ?? -1) >= beyondReach) yield queue.pop() as Ranked
      if (isLast) return
    }
  }

  signalsOf(memory: number): Signals {
    const parts = this.#parts.map(([name, scores]) => [name, scores.of(memory)])
    const factors = this.#factors.map(([name, of]) => [name, of(memory)])
    return {
      parts: Object.fromEntries(parts.filter(([, part]) => part !== 0)),
      factors: Object.fromEntries(factors.filter(([, factor]) => factor !== 1)),
    }
  }

  #sums(): Tally {
    const [first, ...more] = this.#parts.map(([, scores]) => scores)
    if (first && more.length === 0) return first
    const sums = new Tally(this.#corpus.docValues.count)
    for (const [, scores] of this.#parts)
      for (const memory of scores.scored) sums.add(memory, scores.of(memory))
    return sums
  }

  #factorOf(memory: number): number {
    return this.#factors.reduce((product, [, of]) => product * of(memory), 1)
  }
}
