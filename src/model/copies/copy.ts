import { Alignment } from './alignment.ts'
import { isRewording } from './rewording.ts'
import type { Wording } from './wording.ts'

/** A copy consists mostly of its source's words, or contains most of them. */
export const MOST_OF = 0.6

/** Thresholds on the weight of the words kept from the source. A content word weighs 1. */
const KEPT = {
  /** One content word is not a statement, unless it is all that the source says: "Use pnpm". */
  least: 1.5,
  /** Less than this may be a name or a stock phrase, unless it is most of both texts. */
  distinctive: 4,
  /** This much is a copy even if another sentence has a new number or name. */
  beyondDoubt: 25,
}

/** If less than `ofText` of a text is copied, it must contain `ofSource` of the source. */
const EMBEDDED = { ofText: 0.25, ofSource: 0.8 }

/** Whether a text substantially repeats a source. `matches` maps positions in the text to positions in the source. */
export function isCopy(
  text: Wording,
  source: Wording,
  matches: ReadonlyMap<number, number>,
): boolean {
  // With few words in the same order, compare the texts as sets. Otherwise the alignment shows which words changed.
  if (matches.size < MOST_OF * Math.min(text.keys.length, source.keys.length))
    return isRewording(text, source)
  const alignment = new Alignment(text, source, matches)
  const kept = text.sentences.flatMap((sentence) => alignment.keptIn(sentence))
  const weight = text.weightOf(kept)
  if (alignment.changesFact && weight < KEPT.beyondDoubt) return false
  const covers = (one: Wording, share = MOST_OF): boolean =>
    kept.length >= share * one.keys.length && weight >= share * one.weight
  // An answer often opens with the words of its question, which does not make it a copy.
  if (source.sentences.at(-1)?.asks && !covers(text, EMBEDDED.ofText)) return false
  if (weight < KEPT.distinctive) return isShortCopy(text, source, { kept, matches, covers })
  return covers(text) || covers(source, covers(text, EMBEDDED.ofText) ? MOST_OF : EMBEDDED.ofSource)
}

interface Overlap {
  kept: readonly number[]
  matches: ReadonlyMap<number, number>
  covers(one: Wording, share?: number): boolean
}

function isShortCopy(text: Wording, source: Wording, { kept, matches, covers }: Overlap): boolean {
  const [weight, first = 0, last = 0] = [text.weightOf(kept), kept[0], kept.at(-1)]
  if (weight < 1) return false
  const isWhole = kept.length === source.keys.length
  if (isWhole && kept.length === text.keys.length) return true
  const isOnlyName = kept.every((at) => source.is('exact', matches.get(at) as number))
  if (isOnlyName) return false
  const opensClause = text.is('opensClause', first)
  if (weight < KEPT.least) return isWhole && opensClause && last === text.keys.length - 1
  if (covers(text)) return covers(source) || kept.length === text.keys.length
  if (isWhole && opensClause && text.is('opensClause', last + 1) && covers(text, EMBEDDED.ofText))
    return true
  // Other words may precede the copied part, but little may follow it.
  return covers(source) && text.weightOf(text.placesAfter(last)) <= 1
}
