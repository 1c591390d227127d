import { wordsIn } from '../json.ts'
import type { Draft } from '../memory-input.ts'
import type { Analyser } from '../text/analysis.ts'

/** What the index holds of one memory's words. */
export interface IndexEntry {
  frequencies: Map<string, number>
  /** Its length in terms, less stop words. */
  length: number
}

/** The term that marks what a speaker said. No text analyses to one that starts with `@`. */
export function speakerTerm(term: string): string {
  return `@${term}`
}

export function toIndexEntry(
  analyser: Analyser,
  { text, tags, speaker, claims }: Draft,
): IndexEntry {
  const frequencies = new Map<string, number>()
  const claimed = claims.flatMap(({ subject = '', key, value = null }) =>
    wordsIn([subject, key, value]),
  )
  let length = 0
  for (const term of analyser.terms([text, ...tags, ...claimed].join('\n'))) {
    frequencies.set(term.text, (frequencies.get(term.text) ?? 0) + 1)
    if (!term.stop) length++
  }
  for (const term of analyser.terms(speaker ?? '')) frequencies.set(speakerTerm(term.text), 1)
  return { frequencies, length }
}
