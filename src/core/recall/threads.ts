import type { Corpus } from './corpus.ts'

/** What stands for "no turn" and "no thread" in the arrays below. */
export const NONE = -1

/** The conversations in a corpus. Each array but `lengths` has an element for each memory. */
export interface Threads {
  threadOf: Int32Array
  previous: Int32Array
  next: Int32Array
  /** The length of each thread, in terms. */
  lengths: number[]
}

export function threadsOf(corpus: Corpus): Threads {
  const { cards } = corpus
  const perMemory = (): Int32Array => new Int32Array(cards.count).fill(NONE)
  const threads: Threads = {
    threadOf: perMemory(),
    previous: perMemory(),
    next: perMemory(),
    lengths: [],
  }
  const { threadOf, previous, next, lengths } = threads
  const starts = [...corpus.starts.values()]

  starts.forEach((start, shelf) => {
    // Two users may give their threads the same name, so a thread ends with its shelf.
    const lastTurns = new Map<number, number>()
    for (let turn = start; turn < (starts[shelf + 1] ?? cards.count); turn++) {
      const name = cards.thread(turn)
      if (name === 0 || !corpus.has(turn)) continue
      const last = lastTurns.get(name)
      const thread = last === undefined ? lengths.length : (threadOf[last] ?? NONE)
      threadOf[turn] = thread
      lengths[thread] = (lengths[thread] ?? 0) + cards.length(turn)
      lastTurns.set(name, turn)
      if (last === undefined) continue
      previous[turn] = last
      next[last] = turn
    }
  })
  return threads
}
