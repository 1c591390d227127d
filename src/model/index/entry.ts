import type { Memory } from '../memory.ts'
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
  { text, tags, speaker }: Pick<Memory, 'text' | 'tags' | 'speaker'>,
): IndexEntry {
  const frequencies = new Map<string, number>()
  let length = 0
  for (const term of analyser.terms([text, ...tags].join('\n'))) {
    frequencies.set(term.text, (frequencies.get(term.text) ?? 0) + 1)
    if (!term.stop) length++
  }
  for (const term of analyser.terms(speaker ?? '')) frequencies.set(speakerTerm(term.text), 1)
  return { frequencies, length }
}
