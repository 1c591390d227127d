import { stopwords as arabic } from '@orama/stopwords/arabic'
import { stopwords as armenian } from '@orama/stopwords/armenian'
import { stopwords as danish } from '@orama/stopwords/danish'
import { stopwords as dutch } from '@orama/stopwords/dutch'
import { stopwords as finnish } from '@orama/stopwords/finnish'
import { stopwords as french } from '@orama/stopwords/french'
import { stopwords as german } from '@orama/stopwords/german'
import { stopwords as greek } from '@orama/stopwords/greek'
import { stopwords as hungarian } from '@orama/stopwords/hungarian'
import { stopwords as indian } from '@orama/stopwords/indian'
import { stopwords as indonesian } from '@orama/stopwords/indonesian'
import { stopwords as italian } from '@orama/stopwords/italian'
import { stopwords as japanese } from '@orama/stopwords/japanese'
import { stopwords as mandarin } from '@orama/stopwords/mandarin'
import { stopwords as norwegian } from '@orama/stopwords/norwegian'
import { stopwords as portuguese } from '@orama/stopwords/portuguese'
import { stopwords as romanian } from '@orama/stopwords/romanian'
import { stopwords as russian } from '@orama/stopwords/russian'
import { stopwords as spanish } from '@orama/stopwords/spanish'
import { stopwords as swedish } from '@orama/stopwords/swedish'
import { stopwords as tamil } from '@orama/stopwords/tamil'
import { stopwords as turkish } from '@orama/stopwords/turkish'
import { isAscii } from './ascii.ts'
import { foldCase, plainForm } from './fold.ts'
import { STOP_WORDS } from './stop-words.ts'

/** The languages that are told apart by their stop words. */
const LATIN = {
  danish,
  dutch,
  finnish,
  french,
  german,
  hungarian,
  indonesian,
  italian,
  norwegian,
  portuguese,
  romanian,
  spanish,
  swedish,
  turkish,
}

/** A word in one of these scripts is assumed to be in the script's most common language, whatever surrounds it. */
const BY_SCRIPT = {
  arabic: /^\p{sc=Arab}/u,
  armenian: /^\p{sc=Armn}/u,
  greek: /^\p{sc=Grek}/u,
  indian: /^\p{sc=Deva}/u,
  russian: /^\p{sc=Cyrl}/u,
  tamil: /^\p{sc=Taml}/u,
  mandarin: /^\p{sc=Hani}/u,
  japanese: /^\p{sc=Hira}/u,
}

const LISTS = { ...LATIN, arabic, armenian, greek, indian, russian, tamil, mandarin, japanese }
export type Listed = keyof typeof LISTS

/** A text with too little evidence counts as English. `other` is a language with no stop list, or a non-Latin script. */
export type Language = keyof typeof LATIN | 'english' | 'other'

/** How many characters are sampled to detect a language. */
const SAMPLE = 1000

/** One word proves nothing: "ci", "os" and "die" are stop words somewhere. */
const FEWEST_SIGNS = 2

/** A capitalised word of this length is more likely a German noun than English. */
const COMPOUND = /^[A-Z].{14}/

const ENGLISH = { language: 'english', isSure: false } as const

/** Some stop lists include content words, such as "trabajo". These tend to be the longer words. */
const LONGEST_STOP_WORD = 6

/** Not a part of a path, a flag or an identifier, and not in capitals. */
const PROSE_WORD = /(?<=^|[\s"“«(¿¡])[A-Za-zÀ-ɏḀ-ỿ][a-zß-ɏḀ-ỿ]*(?=$|[\s"”»),;!?'’]|[.:](?:\s|$))/g
const OTHER_SCRIPT = /[Ͱ-᷿⺀-\uD7FF]/g

/** A fast path for most short texts, which saves a tenth of an import's time. A longer text may only be quoting English. */
const PLAINLY_ENGLISH = / (?:the|and|with|that|this|you|your|from|have) /
const SHORT = 250

const LATIN_LETTER = /[A-Za-z]/g

const sets = new Map<Listed, ReadonlySet<string>>()

/** A language's stop words, folded in the same way as terms. */
function listOf(language: Listed): ReadonlySet<string> {
  const known =
    sets.get(language) ?? new Set(LISTS[language].map((word) => foldCase(plainForm(word))))
  sets.set(language, known)
  return known
}

/** A text's language if the detection is sure, and otherwise English. */
export function languageOf(text: string): Language {
  const { language, isSure } = guessLanguage(text)
  return isSure ? language : 'english'
}

/** A wrong guess costs only a few extra terms, so one sign is enough to index a word by its other forms too. */
export function guessLanguage(text: string): { language: Language; isSure: boolean } {
  const sample = text.slice(0, SAMPLE)
  const isPlain = isAscii(sample)
  if (isPlain && sample.length <= SHORT && PLAINLY_ENGLISH.test(sample)) return ENGLISH
  const count = (letters: RegExp): number => sample.match(letters)?.length ?? 0
  if (!isPlain && 2 * count(OTHER_SCRIPT) > count(LATIN_LETTER))
    return { language: 'other', isSure: true }

  // A name may be of any language, so after the first word only lower-case words count.
  const all: string[] = (isPlain ? sample : sample.normalize()).match(PROSE_WORD) ?? []
  const words = all.flatMap((word, at) =>
    at === 0 || word === word.toLowerCase() ? word.toLowerCase() : [],
  )
  const english = words.filter((word) => STOP_WORDS.has(word)).length
  if (isPlain && 3 * english > words.length) return ENGLISH

  const accented = isPlain ? 0 : count(/[¿¡]/g) * 2 + words.filter((word) => !isAscii(word)).length
  const { language, stops, own } = bestListFor(
    isPlain ? words : words.map((word) => foldCase(plainForm(word))),
  )
  const isAhead = stops + accented > english
  // English borrows accents, and also has the words "van", "son" and "de".
  const isSure = isAhead && own + accented / 2 >= FEWEST_SIGNS + Math.min(english, 1) / 2
  const hasSign = own + accented > 0 || all.some((word) => COMPOUND.test(word))
  if (!isSure && !(hasSign && (english === 0 || stops > english))) return ENGLISH
  return { language: own > 0 && 3 * stops >= accented ? language : 'other', isSure }
}

/** The stop list with the most matches. `own` counts the distinct matches that are not English stop words. */
function bestListFor(words: readonly string[]): { language: Language; stops: number; own: number } {
  let best = { language: 'other' as Language, stops: 0, own: 0 }
  for (const language of Object.keys(LATIN) as (keyof typeof LATIN)[]) {
    const list = listOf(language)
    const found = words.filter((word) => list.has(word))
    const own = new Set(found.filter((word) => word.length > 1 && !STOP_WORDS.has(word))).size
    if (found.length > best.stops) best = { language, stops: found.length, own }
  }
  return best
}

/** The language of one word of a text, if that language has a stop list. */
export function languageOfWord(word: string, ofText: Language): Listed | undefined {
  if (word < 'Ͱ' || /^\p{sc=Latn}/u.test(word))
    return ofText in LATIN ? (ofText as Listed) : undefined
  return (Object.keys(BY_SCRIPT) as (keyof typeof BY_SCRIPT)[]).find((one) =>
    BY_SCRIPT[one].test(word),
  )
}

/** Whether a term of a non-English text is a stop word or a common word. The analyser handles English stop words. */
export function classOf(term: string, ofText: Language): 'stop' | 'light' | undefined {
  const language = languageOfWord(term, ofText)
  if (!language || !listOf(language).has(term)) return undefined
  return term.length <= LONGEST_STOP_WORD ? 'stop' : 'light'
}
