import { defaultSubject } from '../facts/claim.ts'
import { type Json, wordsIn } from '../json.ts'
import type { Memory } from '../memory/memory.ts'
import { placeOf } from '../memory/passage.ts'
import { mapPaced } from '../pace.ts'
import type { LocalScope } from '../scope.ts'
import { Analyser } from '../text/analysis.ts'
import { withoutEscapes } from '../text/json-text.ts'
import { guessLanguage } from '../text/language.ts'
import { type PeriodReader, periodReaderFor } from '../text/periods.ts'
import { type FormReader, formReader, hasForms } from '../text/word-forms.ts'
import type { Instant } from '../time.ts'
import { offsetOf, wallClock, type Zone } from '../zone.ts'
import { markersTellingOf, speakerMarker } from './markers.ts'
import { type TermList, toTermList } from './term-list.ts'

/** Properties of a text that ranking uses. Each is one bit of the memory's doc values. */
export const TRAITS = {
  asks: 1,
  /** It says more about "you" than about "I". */
  addresses: 2,
  tellsWhen: 4,
  notEnglish: 8,
  /** It is a passage of an imported document. */
  ofDocument: 16,
} as const

/** What the index stores about one memory's text. */
export interface IndexEntry {
  terms: TermList
  /** Its length in terms, without stop words. */
  length: number
  traits: number
}

export interface Indexable extends Partial<Pick<Memory, 'kind' | 'metadata'>> {
  text: string
  tags: readonly string[]
  speaker?: string | undefined
  observedAt?: Instant | undefined
  utcOffset?: number | undefined
  scope: LocalScope
  claims: readonly { subject?: string | undefined; key: string; value?: Json | undefined }[]
}

export type Indexer = (memory: Indexable) => IndexEntry

/** Dates are read from this much of a text. */
const LONGEST_READ = 4000

export function openingOf(text: string): string {
  return text.slice(0, LONGEST_READ)
}

/** Only this many words are indexed by their trigrams, since a longer text would contain nearly every trigram. */
const MOST_IN_PIECES = 200

const FIRST_PERSON = ['i', 'me', 'my', 'we', 'our']
const SECOND_PERSON = ['you', 'your']

/** Returns an indexer for one batch. `now` and `zone` are the defaults for a memory's `observedAt` and offset. */
export async function indexerFor(
  texts: readonly string[],
  { now = 0, zone, analyser = new Analyser() }: { now?: Instant; zone: Zone; analyser?: Analyser },
): Promise<Indexer> {
  const languages = new Map(await mapPaced(texts, (text) => [text, guessLanguage(text)] as const))
  const readers: Readers = {
    analyser,
    languages,
    periods: await periodReaderFor(texts.map(openingOf)),
    forms: await formReader(
      [...languages].some(([text, { language }]) => hasForms(text, language)),
    ),
  }
  return (memory) => {
    const { observedAt = now, utcOffset } = memory
    return toIndexEntry(
      memory,
      wallClock(observedAt, offsetOf({ observedAt, utcOffset }, zone)),
      readers,
    )
  }
}

interface Readers {
  analyser: Analyser
  languages: ReadonlyMap<string, ReturnType<typeof guessLanguage>>
  periods: PeriodReader
  forms: FormReader
}

function toIndexEntry(
  { text, kind, metadata, tags, speaker, scope, claims }: Indexable,
  observedAt: Instant,
  { analyser, languages, periods: readPeriods, forms }: Readers,
): IndexEntry {
  const frequencies = new Map<string, number>()
  // The default subject is not indexed, so that stating it or omitting it makes no difference.
  const usual = defaultSubject(scope)
  const claimed = claims.flatMap(({ subject = usual, key, value = null }) =>
    wordsIn([subject === usual ? '' : subject, key, value]),
  )
  const count = (term: string): unknown => frequencies.set(term, (frequencies.get(term) ?? 0) + 1)
  const file = placeOf({ metadata })?.file
  const title = file?.replace(/^.*\/|\.\w+$/g, '') ?? ''
  const searched = [withoutEscapes(text), title, ...tags, ...claimed].join('\n')
  const { language, isSure } = languages.get(text) ?? guessLanguage(text)
  let length = 0
  for (const term of analyser.terms(searched)) {
    count(term.text)
    if (!term.stop) length++
  }
  for (const [at, { stem, pieces }] of forms(searched, language).entries())
    for (const term of at < MOST_IN_PIECES ? [stem, ...pieces] : [stem]) count(term)

  const opening = openingOf(text)
  const periods = readPeriods(opening, observedAt)
  const markers = [
    ...analyser.keywords(speaker ?? '').map(speakerMarker),
    ...periods.flatMap(markersTellingOf),
  ]
  for (const marker of markers) frequencies.set(marker, 1)

  const uses = (words: readonly string[]): number =>
    words.reduce((count, word) => count + (frequencies.get(word) ?? 0), 0)
  const traits =
    (/[?？](?:\s|$)/.test(opening) ? TRAITS.asks : 0) |
    (uses(SECOND_PERSON) > uses(FIRST_PERSON) ? TRAITS.addresses : 0) |
    (periods.length > 0 ? TRAITS.tellsWhen : 0) |
    (isSure ? TRAITS.notEnglish : 0) |
    (kind === 'document' && file !== undefined ? TRAITS.ofDocument : 0)
  return { terms: toTermList(frequencies), length, traits }
}
