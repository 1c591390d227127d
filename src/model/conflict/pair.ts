import { agree } from './quantity.ts'
import { type Statement, termsOf, type Word } from './statement.ts'

/** How much of a note another must repeat, to be about the same. Chosen on `bench/pairs/tuning.jsonl`. */
const ENOUGH = 0.5

/** An older and a newer note, with the words of each one's core that the other lacks altogether. */
export interface Pair {
  older: Statement
  newer: Statement
  lost: Word[]
  gained: Word[]
}

export function pairOf(older: Statement, newer: Statement): Pair {
  return {
    older,
    newer,
    lost: missingFrom(newer, older.core),
    gained: missingFrom(older, newer.core),
  }
}

export function missingFrom({ topics }: Statement, words: readonly Word[]): Word[] {
  return words.filter(({ term }) => term !== undefined && !topics.includes(term))
}

/** The quantities among the words that none in the other note agrees with. */
export function unmatched(words: readonly Word[], other: Statement): Word[] {
  const theirs = other.words.flatMap(({ quantity }) => quantity ?? [])
  return words.filter(({ quantity }) => quantity && !theirs.some((one) => agree(one, quantity)))
}

/** Whether the notes are about the same, in the same words or in others, but for the `values`. */
export function isSameMatter(pair: Pair, values: readonly Word[] = []): boolean {
  const rest = (words: readonly Word[]): Word[] => words.filter((word) => !values.includes(word))
  const [lost, gained] = [rest(pair.lost), rest(pair.gained)]
  const total = termsOf(rest(pair.older.core)).length
  const shared = total - termsOf(lost).length
  if (shared === 0 || isAnothers({ ...pair, lost, gained })) return false
  if (lost.length + gained.length === 0) return true
  return shared >= 2 && shared / total >= ENOUGH && !isSwapped({ ...pair, lost, gained }, values)
}

/** "The user's husband" is not the user. */
export function isAnothers({ older, newer, lost, gained }: Pair): boolean {
  const isOwned = ({ core }: Statement, word: Word): boolean => {
    const at = core.indexOf(word)
    return at > 0 && at <= 2 && /['’]s$/.test(core[at - 1]?.text ?? '')
  }
  return lost.some((word) => isOwned(older, word)) !== gained.some((word) => isOwned(newer, word))
}

/** Whether a word of one has taken the place of a word of the other, between the same neighbours. */
function isSwapped({ older, newer, lost, gained }: Pair, values: readonly Word[]): boolean {
  const gaps = ({ core }: Statement, missing: readonly Word[]): string[] => {
    const content = core.filter(({ term, quantity }) => term || quantity)
    const anchor = (words: readonly Word[]): string => {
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
