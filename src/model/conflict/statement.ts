import { unique } from '../collections.ts'
import type { Analyser } from '../text/analysis.ts'
import {
  ASIDE,
  BOUNDS,
  CESSATION,
  COPULAS,
  FILLERS,
  IRREGULAR_PAST,
  NEGATORS,
  OPPOSITES,
  SUCCESSION,
} from './lexicon.ts'
import { isUnit, type Quantity, quantityOf } from './quantity.ts'

export interface NoteWord {
  /** As written, in lower case. */
  text: string
  /** The term by which it is compared. Absent for a function word, a cue or a quantity. */
  term?: string
  /** All its terms in the index: a path or an identifier has several. */
  parts: string[]
  quantity?: Quantity
  /** Capitalised inside its sentence, or spelled as an identifier or a path. */
  isName: boolean
  isCapitalised: boolean
  denies: boolean
  cue?: 'cessation' | 'succession'
}

/** A short note, parsed just enough to compare it with another. */
export interface ParsedNote {
  words: NoteWord[]
  /** The words before its first reason, consequence or aside. */
  core: NoteWord[]
  /** Whether its core is negated. */
  denies: boolean
  /** Whether it reports a past event, and not a current state. */
  isReport: boolean
  /** Its terms, for finding the notes to compare it with. */
  topics: string[]
}

/** The space is matched first, since looking behind at every character is several times slower. */
const SENTENCE_END = /\s(?<=(?:\w{3}\.|[!?])\s)\s*|\n+/

const WORD =
  /[/~$€£-]{0,2}[\p{L}\p{N}](?:[\p{L}\p{N}_%+#]|[-./:'’](?=[\p{L}\p{N}.])|,(?=\d{3}\b))*/gu
/** "Moved to Lyon" implies "lives in Lyon". */
const MOVED_HOUSE =
  /^(?!We |It )(?:[Tt]he )?(?:user|\p{Lu}\p{L}*)(?:['’]ve| has| have)?(?: just)? (?:moved|relocated) to \p{Lu}/u
const IDENTIFIER = /[_/]|\w\.\w|\p{L}.*\d|\p{Ll}\p{Lu}|^--/u

/** The part of a note that is compared: its first sentence if it has three or more, or else all of it. */
export function statedPartOf(note: string): string {
  const [first = '', , third] = note.trim().split(SENTENCE_END, 3)
  return third === undefined ? note : first
}

export function toStatement(note: string, analyser: Analyser): ParsedNote {
  const text = statedPartOf(note)
  const cues = (pattern: RegExp, cue: NoteWord['cue']) =>
    (text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)]).map(
      ({ index, 0: { length } }) => ({ index, length, cue }),
    )
  const spans = [...cues(CESSATION, 'cessation'), ...cues(SUCCESSION, 'succession')]
  const found = [...text.matchAll(WORD)]
  const lower = found.map(([written]) => written.toLowerCase())
  const words = found.map(({ 0: written, index }, at): NoteWord => {
    const cue = spans.find((span) => span.index <= index && index < span.index + span.length)?.cue
    const word = toWord(written, lower[at - 1] ?? '', lower[at + 1] ?? '', analyser)
    return cue ? { ...word, cue, term: undefined, parts: [], denies: false } : word
  })
  const end = text.search(ASIDE)
  const core = words.filter((_, at) => end < 0 || (found[at]?.index ?? 0) < end)
  return {
    words,
    core,
    denies: core.filter(({ denies }) => denies).length % 2 === 1,
    isReport: isReport(core),
    topics: unique(
      termsOf(words).concat(
        ...words.map(({ parts }) => parts),
        MOVED_HOUSE.test(text) ? ['live'] : [],
      ),
    ),
  }
}

export function termsOf(words: readonly NoteWord[]): string[] {
  return unique(words.map(({ term }) => term).filter((term) => term !== undefined))
}

/** The words of the core that come before `word`. */
export function leadOf({ core }: ParsedNote, word: NoteWord | undefined): NoteWord[] {
  return core.slice(0, Math.max(0, core.indexOf(word as NoteWord)))
}

function toWord(written: string, before: string, after: string, analyser: Analyser): NoteWord {
  const text = written.toLowerCase()
  const quantity = quantityOf(text, after)
  const isSwitch = /^(?:on|off)$/.test(text) && (before === 'turned' || COPULAS.has(before))
  const opposite = isSwitch && text === 'off' ? 'on' : OPPOSITES.get(text)
  const negates = NEGATORS.has(text) || /n['’]t$/.test(text)
  const terms = analyser.terms(opposite ?? written)
  // For a joined word such as `jwt.ts`, the analyser returns the whole word last. For other words it comes first.
  const term = /\w[-_.:]\w/.test(text) ? terms.at(-1) : terms[0]
  const isMeasure = quantityOf(before, text) !== undefined && isUnit(text)
  const isBound = BOUNDS.has(text) && /^[$€£]?\d/.test(after)
  const isEmpty =
    !term || (term.stop && !isBound) || negates || quantity || isMeasure || FILLERS.has(text)
  const isPath = text.includes('/')
  const isCapitalised = /^\p{Lu}/u.test(written)
  return {
    text,
    term: isEmpty ? undefined : isPath ? text : term.text,
    parts: isEmpty ? [] : terms.filter(({ stop }) => !stop).map((part) => part.text),
    quantity,
    isName: (isCapitalised && before !== '') || IDENTIFIER.test(written),
    isCapitalised,
    denies: negates || opposite !== undefined,
  }
}

/** Whether the core has a past tense, and no word that makes it a participle or shows the present tense. */
function isReport(core: readonly NoteWord[]): boolean {
  const isPast = ({ text }: NoteWord): boolean =>
    IRREGULAR_PAST.has(text) || /^\w{3,}ed$/.test(text)
  const isPresent = ({ text }: NoteWord): boolean =>
    /^(?:is|are|be|has|have|must|should)\b/.test(text)
  const past = core.findIndex((word) => isPast(word) && !word.cue)
  return past >= 0 && !core.some(isPresent) && !core.slice(1, past).some(isThirdPerson)
}

function isThirdPerson(
  { text, isName }: NoteWord,
  at: number,
  before: readonly NoteWord[],
): boolean {
  return !isName && /[^s'’]s$/.test(text) && at < before.length - 1
}
