import type { Kind } from '../memory/memory.ts'
import { sentencesIn, withoutBlocks } from '../text/sentences.ts'
import type { Lasting } from './lasting.ts'

const LENGTH = { least: 20, most: 400 }

/** The first that matches gives the kind. */
const CUES: readonly [RegExp, Kind][] = [
  [/^decision:|\b(?:we|I)(?:['’]ve| have)? (?:decided|agreed|settled on)\b/i, 'decision'],
  [/^constraint:|\bmust (?:always|never)\b/i, 'constraint'],
  [/^(?:gotcha|caveat|pitfall|lessons?(?: learned)?):/i, 'gotcha'],
  [/\broot cause (?:is|was)\b|\bturn(?:s|ed) out\b|\bonly works (?:if|when|with)\b/i, 'gotcha'],
]

/** A question, a guess, or a lead-in to something else. */
export const UNSETTLED =
  /[?:]$|^(?:if|maybe|perhaps|suppose|what if)\b|\b(?:might|probably|for now)\b/i

/** The sentences of an agent's message, without its code and quotations. */
export function proseIn(message: string): string[] {
  return withoutBlocks(message).split('\n').flatMap(sentencesIn)
}

/** The English sentences in an agent's message that state a decision, a constraint or a gotcha. They are only proposed. */
export function conclusionsIn(message: string): Lasting[] {
  return proseIn(message).flatMap((text) => {
    const [, kind] = CUES.find(([cue]) => cue.test(text)) ?? []
    const fits = text.length >= LENGTH.least && text.length <= LENGTH.most
    return kind && fits && !UNSETTLED.test(text) ? [{ text, kind, isSure: false }] : []
  })
}
