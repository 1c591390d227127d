import type { Corpus } from './corpus.ts'

/** What stands for "no turn" and "no thread" in the arrays below. */
export const NONE = -1

/** The conversations in a corpus. If there are any, the first three arrays have an element for each memory. */
export interface Threads {
  threadOf: Int32Array
  previous: Int32Array
  next: Int32Array
  /** The length of each thread, in terms. */
  lengths: number[]
  averageLength: number
  /** How many memories are in a thread. */
  turns: number
}

export function threadsOf(
  corpus: Pick<Corpus, 'docValues' | 'starts' | 'has'>,
  turns: number,
): Threads {
  const { docValues } = corpus
  const count = turns > 0 ? docValues.count : 0
  const perMemory = (): Int32Array => new Int32Array(count).fill(NONE)
  const [threadOf, previous, next] = [perMemory(), perMemory(), perMemory()]
  const lengths: number[] = []
  const starts = [...corpus.starts.values()]

  starts.forEach((start, shelf) => {
    // Two users may give their threads the same name, so a thread ends with its shelf.
    const lastTurns = new Map<number, number>()
    for (let turn = start; turn < Math.min(starts[shelf + 1] ?? count, count); turn++) {
      const name = docValues.thread(turn)
      if (name === 0 || !corpus.has(turn)) continue
      const last = lastTurns.get(name)
      const thread = last === undefined ? lengths.length : (threadOf[last] ?? NONE)
      threadOf[turn] = thread
      lengths[thread] = (lengths[thread] ?? 0) + docValues.length(turn)
      lastTurns.set(name, turn)
      if (last === undefined) continue
      previous[turn] = last
      next[last] = turn
    }
  })
  const averageLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1
  return { threadOf, previous, next, lengths, averageLength, turns }
}
