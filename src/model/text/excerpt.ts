import { Analyser } from './analysis.ts'
import { estimateTokens, lengthWithin } from './tokens.ts'

const ELLIPSIS = '…'

/** A sentence, a line, or a stretch of either that is too long. */
const PASSAGE = /[^.!?。\n]{1,120}[^\s.!?。]{0,40}[.!?。\s]*/gu

/** How many passages in a row are weighed together. */
const WINDOW = 3

/** How far back a cut may move to fall between words. */
const LONGEST_WORD = 24

const graphemes = (): Intl.Segmenter => new Intl.Segmenter('en', { granularity: 'grapheme' })

/** The text, or as much of its start as fits in `tokens`, with an ellipsis. */
export function opening(text: string, tokens: number): string {
  if (lengthWithin(text, tokens) === text.length) return text
  const end = lengthWithin(text, tokens - estimateTokens(ELLIPSIS))
  return text.slice(0, boundaryBefore(text, end)).trimEnd() + ELLIPSIS
}

/** The text from the passage that best matches the terms, with a leading ellipsis if the start was cut. */
export function fromBestPassage(text: string, terms: readonly string[]): string {
  const wanted = new Set(terms)
  const analyser = new Analyser()
  const passages = [...text.matchAll(PASSAGE)].map(({ 0: passage, index }) => ({
    index,
    held: new Set(
      analyser.terms(passage).flatMap((term) => (wanted.has(term.text) ? term.text : [])),
    ),
  }))
  const spread = new Map<string, number>()
  for (const { held } of passages)
    for (const term of held) spread.set(term, (spread.get(term) ?? 0) + 1)
  // A term that is all over the text does not say where to look.
  const worth = (held: Iterable<string>): number =>
    [...new Set(held)].reduce((sum, term) => sum + 1 / (spread.get(term) ?? 1), 0)

  let best = { index: 0, score: 0 }
  passages.forEach(({ index, held }, at) => {
    if (held.size === 0) return
    const nearby = passages.slice(at, at + WINDOW).flatMap((passage) => [...passage.held])
    const score = worth(held) + worth(nearby)
    if (score > best.score) best = { index, score }
  })
  return best.index === 0
    ? text
    : ELLIPSIS + text.slice(boundaryBefore(text, best.index)).trimStart()
}

/** The nearest offset at or before `at` that splits no word or, failing that, no grapheme. */
function boundaryBefore(text: string, at: number): number {
  const from = Math.max(0, at - LONGEST_WORD)
  const around = text.slice(from, at + 2)
  const space = around.slice(0, at - from + 1).search(/\s\S*$/)
  if (space > 0) return from + space
  return (
    from +
    (graphemes()
      .segment(around)
      .containing(at - from)?.index ?? at - from)
  )
}
