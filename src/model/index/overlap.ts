import { Analyser } from '../text/analysis.ts'
import { openingOf } from './entry.ts'

/** The cosine of two texts' sets of words: 0 if they share none, and 1 if they share all. */
export function overlapOf(one: string, other: string): number {
  const analyser = new Analyser()
  const [first = [], second = []] = [one, other].map((text) => analyser.keywords(openingOf(text)))
  const words = new Set(first)
  return (
    second.filter((word) => words.has(word)).length / (Math.sqrt(first.length * second.length) || 1)
  )
}
