import { SHORT_FORMS } from './lexicon.ts'
import { agree } from './quantity.ts'
import { type NoteWord, type ParsedNote, termsOf } from './statement.ts'

/** How much of a note another must repeat, to be about the same. Chosen on `bench/pairs/tuning.jsonl`. */
const ENOUGH = 0.5

/** How much of it must come again in order, for the other to count as an edit of it. */
const PARALLEL = 0.25

/** An older and a newer note, with the words of each one's core that the other lacks altogether. */
export interface Pair {
  older: ParsedNote
  newer: ParsedNote
  lost: NoteWord[]
  gained: NoteWord[]
}

export function pairOf(older: ParsedNote, newer: ParsedNote): Pair {
  return {
    older,
    newer,
    lost: missingFrom(newer, older.core),
    gained: missingFrom(older, newer.core),
  }
}

export function missingFrom({ topics }: ParsedNote, words: readonly NoteWord[]): NoteWord[] {
  const has = (term: string): boolean => topics.some((topic) => isSameTerm(topic, term))
  return words.filter(({ term }) => term !== undefined && !has(term))
}

/** A short form is the same word: `app` and `application`, `prod` and `production`. */
function isSameTerm(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a]
  return short === long || (SHORT_FORMS.has(short) && long.startsWith(short))
}

/** Whether the older note's words come again in their order, with no long gap. */
function isParallel({ older, newer }: Pair): boolean {
  let from = 0
  const kept = older.core.filter(({ text }) => {
    const at = newer.core.findIndex(
      (word, place) => place >= from && place <= from + 3 && word.text === text,
    )
    if (at >= 0) from = at + 1
    return at >= 0
  })
  return kept.length >= PARALLEL * older.core.length
}

/** The quantities among the words that none in the other note agrees with. */
export function unmatched(words: readonly NoteWord[], other: ParsedNote): NoteWord[] {
  const theirs = other.words.flatMap(({ quantity }) => quantity ?? [])
  return words.filter(({ quantity }) => quantity && !theirs.some((one) => agree(one, quantity)))
}

/** Whether the notes are about the same, in the same words or in others, but for the `values`. */
export function isSameMatter(pair: Pair, values: readonly NoteWord[] = []): boolean {
  const rest = (words: readonly NoteWord[]): NoteWord[] =>
    words.filter((word) => !values.includes(word))
  const [lost, gained] = [rest(pair.lost), rest(pair.gained)]
  const total = termsOf(rest(pair.older.core)).length
  const shared = total - termsOf(lost).length
  const remainder = { ...pair, lost, gained }
  if (lost.length + gained.length === 0) return shared > 0
  if (shared < 2 || shared / total < ENOUGH) return false
  // In an edited sentence each changed word counts. One that is worded afresh changes many.
  return !isParallel(pair) || !(isAnothers(remainder) || isSwapped(remainder, values))
}

/** Whether the newer note is worded afresh, and still repeats this many of the older one's terms. */
export function isRetold(pair: Pair, terms: number): boolean {
  return !isParallel(pair) && termsOf(pair.older.core).length - termsOf(pair.lost).length >= terms
}

/** "The user's husband" is not the user. */
export function isAnothers({ older, newer, lost, gained }: Pair): boolean {
  const isOwned = ({ core }: ParsedNote, word: NoteWord): boolean => {
    const at = core.indexOf(word)
    return at > 0 && at <= 2 && /['’]s$/.test(core[at - 1]?.text ?? '')
  }
  return lost.some((word) => isOwned(older, word)) !== gained.some((word) => isOwned(newer, word))
}

/** Whether a word of one has taken the place of a word of the other, between the same neighbours. */
function isSwapped({ older, newer, lost, gained }: Pair, values: readonly NoteWord[]): boolean {
  const gaps = ({ core }: ParsedNote, missing: readonly NoteWord[]): string[] => {
    const content = core.filter(({ term, quantity }) => term || quantity)
    const anchor = (words: readonly NoteWord[]): string => {
      const word = words.find((other) => !missing.includes(other))
      return word && (word.quantity || values.includes(word)) ? '#' : (word?.term ?? '')
    }
    return missing.map((word) => {
      const at = content.indexOf(word)
      return `${anchor(content.slice(0, at).reverse())} ${anchor(content.slice(at + 1))}`
    })
  }
  const before = gaps(older, lost)
  return gaps(newer, gained).some((gap) => before.includes(gap))
}
