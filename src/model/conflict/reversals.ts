import { CHOOSING, QUALIFIERS } from './lexicon.ts'
import { isAnothers, isRetold, isSameMatter, missingFrom, type Pair, unmatched } from './pair.ts'
import { leadOf, type NoteWord, type ParsedNote, termsOf } from './statement.ts'

/** Whether one note negates what the other asserts. */
export function isDenied(pair: Pair): boolean {
  const [denial, plain] = pair.older.denies ? [pair.older, pair.newer] : [pair.newer, pair.older]
  if (plain.words.some(({ denies }) => denies) || unmatched(pair.older.core, pair.newer).length > 0)
    return false
  if (
    denial.core.some(({ text }) => QUALIFIERS.has(text)) &&
    pair.lost.length + pair.gained.length > 0
  )
    return false
  const from = denial.core.findIndex(({ denies }) => denies)
  const [denied] = denial.core.slice(from).filter(({ term }) => term)
  return (!denied || missingFrom(plain, [denied]).length === 0) && isSameMatter(pair)
}

/** Whether the newer note says that what the older note asserts has ended. */
export function hasEnded(pair: Pair): boolean {
  const { older, newer, lost, gained } = pair
  if (older.denies || older.words.some(({ cue }) => cue) || isAnothers(pair)) return false
  if (unmatched(newer.core, older).length > 0 && unmatched(older.core, newer).length > 0)
    return false
  if (gained.length === 0) return termsOf(newer.core).length > 0
  const cue = newer.words.findIndex((word) => word.cue)
  const [ended] = termsOf(newer.words.slice(cue).slice(0, 3))
  if (ended && older.core.some(({ term, isName }) => isName && term === ended)) return true
  const isOthers = gained.some(
    (word) => word.isName || (lost.length === 0 && newer.words[cue - 1] === word),
  )
  return isRetold(pair, 3) || (!isOthers && isSameMatter(pair))
}

/** Whether the newer note reports a move from what the older note says to something new. */
export function hasMovedOn(pair: Pair): boolean {
  const { older, newer, lost } = pair
  const isKnown = (word: NoteWord): boolean =>
    missingFrom(older, [word]).length + unmatched([word], older).length === 0
  const { source, target } = routeIn(newer)
  if (older.denies || target.every(isKnown) || isAnothers(pair)) return false
  if (source.length > 0) return source.every(isKnown) && !hasOtherMover(pair)

  const moved = leadOf(newer, target[0])
  const isNamed = target.some(({ isName, quantity }) => isName || quantity)
  const names = lost.filter(({ isName }) => isName)
  const left = [...(names.length > 0 ? names : lost.slice(-1)), ...unmatched(older.core, newer)]
  if (left.length === 0 || (!isNamed && missingFrom(older, moved).length > 0)) return false
  const saysNoMore = termsOf(moved).length > 1 && missingFrom(older, moved).length === 0
  // "Switched to X" implies "uses X", so the older note's "uses" does not count as lost.
  const implied =
    termsOf(older.core).length > 2 ? lost.filter(({ text }) => CHOOSING.has(text)) : []
  return saysNoMore || isSameMatter(pair, [...left, ...target, ...implied])
}

/** "The routing service switched from Elixir" says nothing of the pricing service. */
function hasOtherMover({ older, newer, lost }: Pair): boolean {
  const cue = newer.core.find((word) => word.cue)
  const subject = older.core.find(({ term }) => term)
  return missingFrom(older, leadOf(newer, cue)).length > 0 && lost.some((word) => word === subject)
}

/** What a note moved from and to: "from X to Y", or "replaced X with Y". */
export function routeIn({ words }: ParsedNote): { source: NoteWord[]; target: NoteWord[] } {
  const rest = words.slice(words.findIndex(({ cue }) => cue === 'succession'))
  const after = (marker: RegExp): NoteWord[] => {
    const start = rest.findIndex(({ text }) => marker.test(text))
    const isContent = ({ term, quantity }: NoteWord): boolean => (term ?? quantity) !== undefined
    const first = rest.findIndex((word, at) => at > start && isContent(word))
    const end = rest.findIndex((word, at) => at > first && !isContent(word))
    return start < 0 || first < 0 ? [] : rest.slice(first, end < 0 ? undefined : end)
  }
  return /^(?:replaced|swapped)$/.test(rest[0]?.text ?? '')
    ? { source: after(/^(?:replaced|swapped)$/), target: after(/^(?:with|by|for)$/) }
    : { source: after(/^(?:from|off)$/), target: after(/^(?:to|onto|into)$/) }
}
