import { BESIDES, CHOOSING, LISTING } from './lexicon.ts'
import { isRetold, isSameMatter, type Pair, unmatched } from './pair.ts'
import { leadOf, type NoteWord, type ParsedNote } from './statement.ts'

/** Whether exactly one quantity has changed. If two have, the notes are about different things. */
export function hasOtherQuantity(pair: Pair): boolean {
  const { older, newer } = pair
  const after = unmatched(newer.words, older)
  const [changed, another] = unmatched(older.core, newer).filter((old) =>
    after.some((now) => measureTheSame(pair, old, now)),
  )
  if (!changed || another || newer.words.some(({ text }) => BESIDES.has(text))) return false
  const isListed = leadOf(older, changed).some(({ text }) => LISTING.has(text))
  return !isListed && !isLabel(older, changed) && (isSameMatter(pair) || isRetold(pair, 2))
}

/** In "Port 80 is open" the number is a label, not an amount. */
function isLabel(statement: ParsedNote, number: NoteWord): boolean {
  const lead = leadOf(statement, number).filter(({ text }) => text !== 'the')
  const isBare = number.quantity?.unit === '' && statement.core.at(-1) !== number
  return isBare && lead.length === 1 && lead[0]?.term !== undefined && !CHOOSING.has(lead[0].text)
}

function measureTheSame(pair: Pair, old: NoteWord, now: NoteWord): boolean {
  const { older, newer, lost, gained } = pair
  if (old.quantity?.unit !== now.quantity?.unit) return false
  if (old.quantity?.unit || lost.length === 0 || gained.length === 0 || isRetold(pair, 2))
    return true
  const beside = ({ words }: ParsedNote, word: NoteWord): string[] =>
    [-1, 1, 2].flatMap((step) => words[words.indexOf(word) + step]?.term ?? [])
  return beside(older, old).some((term) => beside(newer, now).includes(term))
}
