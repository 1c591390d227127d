import { SHORT_FORMS } from './lexicon.ts'
import { agree } from './quantity.ts'
import { type NoteWord, type ParsedNote, termsOf } from './statement.ts'

/** The share of a note's terms that another must repeat to be on the same matter. Tuned on `bench/pairs/tuning.jsonl`. */
const ENOUGH = 0.5

/** The share of a note's words that must recur in order for another note to count as an edit of it. */
const PARALLEL = 0.25

/** Two notes. `lost` are the older core's words that the newer note lacks, and `gained` are the reverse. */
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

/** Whether the older note's words recur in the same order, with no long gap. */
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

/** The quantities among `words` that match no quantity in the other note. */
export function unmatched(words: readonly NoteWord[], other: ParsedNote): NoteWord[] {
  const theirs = other.words.flatMap(({ quantity }) => quantity ?? [])
  return words.filter(({ quantity }) => quantity && !theirs.some((one) => agree(one, quantity)))
}

/** Whether the notes are about the same matter, however they are worded, ignoring the words in `values`. */
export function isSameMatter(pair: Pair, values: readonly NoteWord[] = []): boolean {
  const rest = (words: readonly NoteWord[]): NoteWord[] =>
    words.filter((word) => !values.includes(word))
  const [lost, gained] = [rest(pair.lost), rest(pair.gained)]
  const total = termsOf(rest(pair.older.core)).length
  const shared = total - termsOf(lost).length
  const remainder = { ...pair, lost, gained }
  if (lost.length + gained.length === 0) return shared > 0
  if (shared < 2 || shared / total < ENOUGH) return false
  // In an edited sentence each changed word is significant. In a paraphrase many words change anyway.
  return !isParallel(pair) || !(isAnothers(remainder) || isSwapped(remainder, values))
}

/** Whether the newer note is a paraphrase that still repeats at least `terms` of the older note's terms. */
export function isRetold(pair: Pair, terms: number): boolean {
  return !isParallel(pair) && termsOf(pair.older.core).length - termsOf(pair.lost).length >= terms
}

/** Whether only one of the notes is about someone else: "the user's husband" is not the user. */
export function isAnothers({ older, newer, lost, gained }: Pair): boolean {
  const isOwned = ({ core }: ParsedNote, word: NoteWord): boolean => {
    const at = core.indexOf(word)
    return at > 0 && at <= 2 && /['’]s$/.test(core[at - 1]?.text ?? '')
  }
  return lost.some((word) => isOwned(older, word)) !== gained.some((word) => isOwned(newer, word))
}

/** Whether a gained word stands in place of a lost word, between the same neighbours. */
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
