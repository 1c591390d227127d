import type { Wording } from './wording.ts'

/** The shared words must reach this weight, and these shares of the text's and the source's weight. */
const ENOUGH = { weight: 5, ofText: 0.7, ofSource: 0.6 }

/**
 * Whether a text says little more than the source, in any word order. A new name or number, or a negation in only one
 * of the texts, makes it an independent statement.
 */
export function isRewording(text: Wording, source: Wording): boolean {
  const [own, theirs] = [tellingWordsOf(text), tellingWordsOf(source)]
  const shared = weightOf([...own].filter(([key]) => theirs.has(key)))
  const least = Math.max(
    ENOUGH.weight,
    ENOUGH.ofText * weightOf(own),
    ENOUGH.ofSource * weightOf(theirs),
  )
  if (shared < least) return false
  const isNew = (at: number): boolean =>
    text.is('exact', at) &&
    !text.is('opensClause', at) &&
    !source.keys.includes(text.keys[at] as number)
  const denies = (one: Wording): boolean => one.has('negation', { start: 0, end: one.keys.length })
  return !text.placesAfter(-1).some(isNew) && denies(text) === denies(source)
}

/** The weight of each content word, by its key. */
function tellingWordsOf(wording: Wording): Map<number, number> {
  const telling = wording.placesAfter(-1).filter((at) => wording.weightAt(at) > 0)
  return new Map(telling.map((at) => [wording.keys[at] as number, wording.weightAt(at)]))
}

function weightOf(words: Iterable<[number, number]>): number {
  return [...words].reduce((sum, [, weight]) => sum + weight, 0)
}
