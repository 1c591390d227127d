import { ADDITIVE, BESIDES, CHOOSING, COPULAS, LISTING, PLACING, ROLE, RULING } from './lexicon.ts'
import { isSameMatter, type Pair, unmatched } from './pair.ts'
import { leadOf, type NoteWord, type ParsedNote, termsOf } from './statement.ts'

/** Whether the newer note gives an exclusive role, choice or place to someone or something else. */
export function hasOtherHolder(pair: Pair): boolean {
  const { older, newer, lost } = pair
  const holder = subjectIn(older, lost) ?? choiceIn(older, lost) ?? valueIn(older, lost)
  if (!holder || lost.some((word) => word.isName && !holder.includes(word))) return false
  // The number in "Route 53" is part of the name.
  const isInName = (word: NoteWord): boolean =>
    holder.includes(leadOf(older, word).at(-1) as NoteWord)
  if (!unmatched(older.core, newer).every(isInName)) return false
  const successor = successorOf(holder, pair)
  const [first] = successor
  if (!first || /['’]s$/.test(first.text) || newer.words.some(({ text }) => BESIDES.has(text)))
    return false
  const adds = isAdditive(leadOf(newer, first).slice(-2)) && !choiceIn(newer, successor)
  return !adds && isSameMatter(pair, [...holder, ...successor])
}

/** The words that replace the holder: any new name if the holder is a name, or else the new words in its position. */
function successorOf(holder: readonly NoteWord[], { older, newer, gained }: Pair): NoteWord[] {
  const frameOf = (
    statement: ParsedNote,
    word: NoteWord | undefined,
    own: readonly NoteWord[],
  ): string => termsOf(leadOf(statement, word).filter((other) => !own.includes(other))).join()
  const frame = frameOf(older, holder[0], holder)
  const inPlace = gained.filter((word) => frameOf(newer, word, gained) === frame)
  if (!holder.every(({ isName, isCapitalised }) => isName || isCapitalised)) return inPlace
  const names = gained.filter(
    (word) => word.isName || (word.isCapitalised && inPlace.includes(word)),
  )
  if (names.length > 0) return names
  const isSameSlot =
    leadOf(newer, inPlace[0]).at(-1)?.text === leadOf(older, holder[0]).at(-1)?.text
  return isSameSlot ? inPlace : []
}

/** The name in "Priya is the tech lead" or "Priya leads the team". */
function subjectIn({ core }: ParsedNote, lost: readonly NoteWord[]): NoteWord[] | undefined {
  const end = core.findIndex((word) => !word.isCapitalised || !lost.includes(word))
  const [verb = '', next = '', after = ''] = core.slice(end).map(({ text }) => text)
  const isRole = next === 'the' || (!/^an?$/.test(next) && [next, after].some((w) => ROLE.test(w)))
  const holds = verb === 'is' ? isRole : RULING.has(verb) && next !== ''
  return end > 0 && holds ? core.slice(0, end) : undefined
}

/** The chosen word in "use tabs for indentation" or "I prefer dark mode". A bare "uses Redis" is not a choice. */
function choiceIn(statement: ParsedNote, own: readonly NoteWord[]): NoteWord[] | undefined {
  const lead = leadOf(statement, own[0])
  const verb = lead.at(-1)?.text ?? ''
  const next = statement.core[lead.length + own.length]?.text ?? ''
  const isChoice = verb.startsWith('prefer') ? next !== '' : /^(?:for|as)$/.test(next)
  return CHOOSING.has(verb) && isChoice ? [...own] : undefined
}

/** The value that a note gives its subject, if that value is a name, a place, or the note's last word. */
function valueIn(older: ParsedNote, lost: readonly NoteWord[]): NoteWord[] | undefined {
  const { core } = older
  const names = lost.filter(({ isName }) => isName)
  const lead = leadOf(older, names[0] ?? lost[0])
  if (termsOf(lead).length === 0 || isAdditive(lead)) return undefined
  if (names.length > 0) {
    const end = core.indexOf(names.at(-1) as NoteWord)
    const isOneName = core.slice(lead.length, end).every(({ isName }) => isName)
    const isSubject = core.slice(end).some(({ text }) => COPULAS.has(text))
    return isOneName && !isSubject ? names : undefined
  }
  const isLast =
    core.length === lead.length + 1 && /^(?:is|are|with|by|as)$/.test(lead.at(-1)?.text ?? '')
  return isLast || isPlace(lead) ? [...lost] : undefined
}

function isAdditive(lead: readonly NoteWord[]): boolean {
  return lead.some(({ text }, at) => {
    const next = lead[at + 1]?.text ?? ''
    if (COPULAS.has(text)) return /^an?$/.test(next)
    return text === 'works'
      ? /^(?:in|on|with)$/.test(next)
      : ADDITIVE.has(text) || LISTING.has(text)
  })
}

function isPlace(lead: readonly NoteWord[]): boolean {
  return lead.some(
    ({ text }, at) =>
      PLACING.has(text) ||
      (COPULAS.has(text) && /^(?:in|under|at)$/.test(lead[at + 1]?.text ?? '')),
  )
}
