import { Analyser } from './analysis.ts'
import { isAscii } from './ascii.ts'
import { isLight } from './light-words.ts'
import { STOP_WORDS } from './stop-words.ts'

/** In characters. A prompt up to `whole` is not split. */
const LENGTHS = { whole: 500, part: 300, all: 5000 }
const MOST_PARTS = 40

/** A sentence with fewer content words counts for less. */
const ENOUGH_WORDS = 3

/** A line or a sentence, or a stretch of one that is too long. */
const PIECE = new RegExp(
  `\\S[^\\n]{0,${LENGTHS.part}}?(?:[.!?](?=\\s)|[。？！]|(?=\\n)|$)|\\S[^\\n]{0,${LENGTHS.part}}`,
  'g',
)

const WORD = /^[("'¿¡]?[\p{L}\p{M}、。，？！]+(?:['’-]\p{L}+)?[)"',.:;!?।؟]*$/u
const VALUE = /\S*\d\S*/g
const FAULT = /error|exception|fail|fatal|panic|denied|refused|timeout|timed out/i

/**
 * The most informative lines and sentences of a long prompt, best first. The user's own words may be anywhere among
 * pasted text. A short prompt is returned whole.
 */
export function tellingParts(prompt: string): string[] {
  if (prompt.length <= LENGTHS.whole) return [prompt]
  const pieces = prompt.match(PIECE) ?? []
  // The lines of a log differ only in their values.
  const byShape = new Map<string, { text: string; times: number; isAtEnd: boolean }>()
  for (const [at, text] of pieces.entries()) {
    const shape = text.replace(VALUE, '')
    const known = byShape.get(shape)
    if (known) known.times++
    else byShape.set(shape, { text, times: 1, isAtEnd: at === 0 || at === pieces.length - 1 })
  }
  const analyser = new Analyser()
  let room = LENGTHS.all
  return [...byShape.values()]
    .map(({ text, times, isAtEnd }) => ({
      text,
      worth: (worthOf(text, analyser) * (isAtEnd ? 1.5 : 1)) / Math.sqrt(times),
    }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MOST_PARTS)
    .flatMap(({ text }) => {
      room -= text.length + 1
      return room >= 0 ? text.toWellFormed() : []
    })
}

/** Prose counts for more than code or a log, and a question for more than a statement. In a log, errors count most. */
function worthOf(text: string, analyser: Analyser): number {
  const tokens = text.split(/\s+/)
  const words = tokens.filter((token) => WORD.test(token))
  const isSentence = !isAscii(text) || words.some((word) => STOP_WORDS.has(word.toLowerCase()))
  // "Does that make sense?" is a question about nothing.
  const telling = analyser.terms(text).filter(({ text, stop }) => !stop && !isLight(text))
  const substance = Math.min(1, telling.length / ENOUGH_WORDS) ** 1.5
  const prose = (words.length / tokens.length) ** 2 * substance * (isSentence ? 1 : 0.7)
  return prose * (/[?？؟]$/.test(text) ? 2 : 1) + (FAULT.test(text) ? 0.4 : 0.01)
}

/** Shortens a prompt for use as a query. The result is within the query size limit in any script. */
export function toQuery(prompt: string): string {
  return prompt.length <= LENGTHS.all ? prompt : tellingParts(prompt).join('\n')
}
