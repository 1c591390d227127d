import { ADDITIVE, BESIDES, COPULAS, LISTING, PLACING, RULING } from './lexicon.ts'
import { isSameMatter, type Pair, unmatched } from './pair.ts'
import { type Statement, termsOf, type Word } from './statement.ts'

/** One quantity is another now. If two are, the notes are about two things. */
export function hasOtherQuantity(pair: Pair): boolean {
  const { older, newer } = pair
  const after = unmatched(newer.words, older)
  const [changed, another] = unmatched(older.core, newer).filter((old) =>
    after.some((now) => measureTheSame(pair, old, now)),
  )
  if (!changed || another || newer.words.some(({ text }) => BESIDES.has(text))) return false
  if (leadOf(older, changed).some(({ text }) => LISTING.has(text))) return false
  return isSameMatter(pair)
}

function measureTheSame({ older, newer, lost, gained }: Pair, old: Word, now: Word): boolean {
  if (old.quantity?.unit !== now.quantity?.unit) return false
  if (old.quantity?.unit || lost.length === 0 || gained.length === 0) return true
  const beside = ({ words }: Statement, word: Word): string[] =>
    [-1, 1].flatMap((step) => words[words.indexOf(word) + step]?.term ?? [])
  return beside(older, old).some((term) => beside(newer, now).includes(term))
}

/** A role or a place that only one can hold has another holder. */
export function hasOtherHolder(pair: Pair): boolean {
  const { older, newer, lost, gained } = pair
  const holder = leadingHolder(older, lost) ?? trailingHolder(older, lost)
  if (!holder || unmatched(older.core, newer).length > 0) return false
  if (newer.words.some(({ text }) => BESIDES.has(text))) return false
  const inPlace = gained.filter(
    (word) => frameOf(newer, word, gained) === frameOf(older, holder[0], holder),
  )
  const names = gained.filter(
    (word) => word.isName || (word.isCapitalised && inPlace.includes(word)),
  )
  const isNamed = holder.every((word) => word.isName || word.isCapitalised)
  const isSlot = leadOf(newer, inPlace[0]).at(-1)?.text === leadOf(older, holder[0]).at(-1)?.text
  const successor = isNamed && names.length > 0 ? names : isSlot || !isNamed ? inPlace : []
  const [first] = successor
  if (!first || /['’]s$/.test(first.text) || isAdditive(leadOf(newer, first).slice(-2)))
    return false
  return isSameMatter(pair, [...holder, ...successor])
}

/** The name in "Priya is the tech lead" or "Priya leads the team". */
function leadingHolder({ core }: Statement, lost: readonly Word[]): Word[] | undefined {
  const end = core.findIndex((word) => !word.isCapitalised || !lost.includes(word))
  const [verb = '', next = ''] = core.slice(end).map(({ text }) => text)
  const isRole = verb === 'is' && !/^an?$|(?:ed|ing)$/.test(next) && !core[end + 1]?.isName
  const namesRole = isRole && (next === 'the' || core[end + 1]?.term !== undefined)
  return end > 0 && core.length > end + 2 && (namesRole || RULING.has(verb))
    ? core.slice(0, end)
    : undefined
}

/** What a note says of its subject, where that is a name, a place, or its last word. */
function trailingHolder(older: Statement, lost: readonly Word[]): Word[] | undefined {
  const { core } = older
  const names = lost.filter(({ isName }) => isName)
  const lead = leadOf(older, names[0] ?? lost[0])
  if (termsOf(lead).length === 0 || isAdditive(lead)) return undefined
  if (names.length > 0) {
    const end = core.indexOf(names.at(-1) as Word)
    const isOneName = core.slice(lead.length, end).every(({ isName }) => isName)
    const isSubject = core.slice(end).some(({ text }) => COPULAS.has(text))
    return isOneName && !isSubject ? names : undefined
  }
  const isLast =
    core.length === lead.length + 1 && /^(?:is|are|with|by|as)$/.test(lead.at(-1)?.text ?? '')
  return isLast || isPlace(lead) ? [...lost] : undefined
}

/** The terms that lead up to a word, but for those that the other note lacks. */
function frameOf(statement: Statement, word: Word | undefined, missing: readonly Word[]): string {
  return termsOf(leadOf(statement, word).filter((other) => !missing.includes(other))).join()
}

function leadOf({ core }: Statement, word: Word | undefined): Word[] {
  return core.slice(0, Math.max(0, core.indexOf(word as Word)))
}

function isAdditive(lead: readonly Word[]): boolean {
  return lead.some(
    ({ text }, at) =>
      ADDITIVE.has(text) ||
      LISTING.has(text) ||
      (/^an?$/.test(text) && COPULAS.has(lead[at - 1]?.text ?? '')),
  )
}

function isPlace(lead: readonly Word[]): boolean {
  return lead.some(
    ({ text }, at) =>
      PLACING.has(text) ||
      (COPULAS.has(text) && /^(?:in|under|at)$/.test(lead[at + 1]?.text ?? '')),
  )
}
