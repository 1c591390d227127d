/** The same word in two texts: its position in the new text, and in the source. */
export type Match = readonly [at: number, from: number]

type Words = ArrayLike<unknown>

/** The offsets at which the next match may lie in each text, likeliest first. Deletions are commoner than insertions. */
const STEPS: readonly Match[] = [
  [1, 1],
  [1, 2],
  [1, 3],
  [2, 1],
  [2, 2],
  [1, 4],
  [3, 1],
  [2, 3],
  [3, 2],
]

/** The words that two texts have in the same order around a match, with short gaps. */
export function runThrough(text: Words, source: Words, seed: Match, steps = STEPS): Match[] {
  const follow = (way: 1 | -1): Match[] => {
    const found: Match[] = []
    for (let last: Match | undefined = seed; ; found.push(last)) {
      last = nextMatch(text, source, last, way, steps)
      if (!last) return found
    }
  }
  return [...follow(-1).reverse(), seed, ...follow(1)]
}

function nextMatch(
  text: Words,
  source: Words,
  [at, from]: Match,
  way: 1 | -1,
  steps: readonly Match[],
): Match | undefined {
  for (const [inText, inSource] of steps) {
    const word = text[at + way * inText]
    if (word !== undefined && word === source[from + way * inSource])
      return [at + way * inText, from + way * inSource]
  }
  return undefined
}
