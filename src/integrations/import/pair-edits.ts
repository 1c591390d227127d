import { groupBy } from '../../model/collections.ts'

export interface FiledPassage {
  text: string
  ref?: string
}

/** The least Dice similarity between two versions of a passage. `use npm` and `use pnpm` just reach it. */
const LEAST_LIKENESS = 0.5

/** A passage is compared only with this many candidates that share its rarest words, which keeps pairing linear. */
const MOST_CANDIDATES = 20

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu

interface Wording<T> {
  passage: T
  all: ReadonlySet<string>
  /** The words after the first line, since that line may be headings shared with neighbouring passages. */
  body: ReadonlySet<string>
}

/** Maps each added passage that is an edit to its earlier version. The most similar are paired first. */
export function pairEdits<New extends FiledPassage, Old extends FiledPassage>(
  added: readonly New[],
  gone: readonly Old[],
): Map<New, Old> {
  if (added.length === 0 || gone.length === 0) return new Map()
  const keyOf = ({ ref }: FiledPassage, word: string): string => `${word} ${ref}`
  const postings = gone.map(wordingOf).flatMap((old) => [...old.all].map((word) => ({ word, old })))
  const index = groupBy(postings, ({ word, old }) => keyOf(old.passage, word))

  const matches = added.map(wordingOf).flatMap(({ passage, all, body }) => {
    const rarest = [...all]
      .map((word) => index.get(keyOf(passage, word)) ?? [])
      .sort((a, b) => a.length - b.length)
      .flatMap((holders) => holders.slice(0, MOST_CANDIDATES).map(({ old }) => old))
    return [...new Set(rarest)]
      .slice(0, MOST_CANDIDATES)
      .filter((old) => dice(body, old.body) >= LEAST_LIKENESS)
      .map((old) => ({ passage, old: old.passage, score: dice(all, old.all) }))
  })

  const pairs = new Map<New, Old>()
  const taken = new Set<Old>()
  for (const { passage, old } of matches.sort((a, b) => b.score - a.score)) {
    if (pairs.has(passage) || taken.has(old)) continue
    pairs.set(passage, old)
    taken.add(old)
  }
  return pairs
}

function wordingOf<T extends FiledPassage>(passage: T): Wording<T> {
  const text = passage.text.toLowerCase()
  const body = text.slice(text.indexOf('\n') + 1)
  return { passage, all: new Set(text.match(WORD)), body: new Set(body.match(WORD)) }
}

function dice(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0
  for (const word of a) if (b.has(word)) shared++
  return (2 * shared) / (a.size + b.size)
}
