import type { Clash } from '../marks/marks.ts'
import type { Analyser } from '../text/analysis.ts'
import { hasOtherHolder } from './other-holder.ts'
import { hasOtherQuantity } from './other-quantity.ts'
import { pairOf } from './pair.ts'
import { hasEnded, hasMovedOn, isDenied, routeIn } from './reversals.ts'
import { type ParsedNote, statedPartOf, termsOf } from './statement.ts'

/**
 * Why a newer note seems to contradict an older note, if it does. Two notes clash when they differ in exactly one
 * thing. Notes that differ in two things are assumed to be about different subjects.
 */
export function clashBetween(older: ParsedNote, newer: ParsedNote): Clash | undefined {
  if (older.isReport) return undefined
  const pair = pairOf(older, newer)
  const cues = newer.words.map(({ cue }) => cue)
  if (cues.includes('cessation')) return hasEnded(pair) ? 'change' : undefined
  if (cues.includes('succession') && routeIn(newer).target.length > 0)
    return hasMovedOn(pair) ? 'change' : undefined
  if (newer.isReport) return undefined
  if (older.denies || newer.denies) return isDenied(pair) ? 'negation' : undefined
  if (hasOtherQuantity(pair)) return 'number'
  return hasOtherHolder(pair) ? 'name' : undefined
}

/** An older note is compared with a new note only if it contains at least `fewest` of these terms. */
export interface Probe {
  terms: string[]
  fewest: number
}

export function probeFor({ words, core, topics, isReport }: ParsedNote): Probe {
  if (words.some(({ cue }) => cue)) return { terms: topics, fewest: 1 }
  const { length } = termsOf(core)
  return {
    terms: isReport ? [] : topics,
    fewest: length <= 3 ? 1 : Math.max(2, Math.floor(length / 3)),
  }
}

/** The index matches a probe's terms anywhere in a note. This checks that they are in the note's stated part. */
export function meets(note: string, { terms, fewest }: Probe, analyser: Analyser): boolean {
  const stated = statedPartOf(note)
  if (stated === note) return true
  return analyser.keywords(stated).filter((term) => terms.includes(term)).length >= fewest
}
