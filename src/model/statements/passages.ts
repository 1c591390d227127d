import { framingOf } from '../extraction/doubts.ts'
import { Prose, type Span } from '../extraction/sentences.ts'
import { isOffTheRecord } from '../lasting/own-words.ts'

/** In characters. */
export const LONGEST = { passage: 300, answer: 80, question: 200, afterthought: 48 }
const MOST_PASSAGES = 30

/** A run-on sentence is cut at a comma, or else at a space. */
const STRETCH = new RegExp(
  `[^]{1,${LONGEST.passage}}$|[^]{80,${LONGEST.passage}}[,;，、]|[^]{80,${LONGEST.passage}}\\s|[^]{1,${LONGEST.passage}}`,
  'gu',
)

const ASKS_TO_FORGET =
  /(?:(?<!(?:n'?t|not|never|\bi|always) )\bforget\b|\b(?:erase|delete|remove|wipe)\b[^.!?]{0,60}\b(?:told|said|mentioned|memory)\b)[^,;.!?\n]*/gi

const ASKS = /[?？؟]\s*$/

/** A sentence that starts with a pronoun means little without the previous sentence. */
const REFERS_BACK =
  /^\W*(?:(?:and|but|also|so) )?(?:s?he|they|it|that|his|her|their)(?:'?s|'?re)?\b/i

/** Some words of a turn that may be a lasting statement. */
export interface Passage extends Span {
  /** The classifier's input: the passage without quotations, preceded by any question that it answers. */
  words: string
  /** The span that must be saved with the passage to preserve its meaning. */
  context: Span
  question?: string
  /** The turn has a sign of a joke, a supposition, a pasted text or a second thought. */
  isDoubtful: boolean
}

/** `before` is what the assistant had just said. */
export function passagesOf(turn: string, before = ''): Passage[] {
  if (isOffTheRecord(turn)) return []
  const prose = new Prose(turn)
  const request = [...prose.text.matchAll(ASKS_TO_FORGET)].at(-1)
  const from = request ? request.index + request[0].length + 1 : 0
  const spans = prose.sentences
    .flatMap(({ start, end }) => stretchesOf(turn, { start: Math.max(start, from), end }))
    .filter((span) => /[\p{L}\p{N}]/u.test(prose.ownWords(span)))
    .slice(0, MOST_PASSAGES)
  if (spans.length === 0) return []

  const { overall, pastedFrom, takenBackUntil } = framingOf(prose)
  const isPlain = ({ start }: Span): boolean =>
    !overall && start < pastedFrom && (start >= takenBackUntil || request !== undefined)
  const passages = spans.flatMap((span, at): Passage[] => {
    const [previous = span, next = span] = [spans[at - 1], spans[at + 1]]
    const words = prose.ownWords(span)
    const start = REFERS_BACK.test(words) ? previous.start : span.start
    const isAfterthought =
      next.end - next.start <= LONGEST.afterthought && !ASKS.test(prose.ownWords(next))
    const end = isAfterthought ? next.end : span.end
    return isPlain(span) ? [{ ...span, words, context: { start, end }, isDoubtful: false }] : []
  })
  if (from > 0 || turn.length > LONGEST.passage) return passages

  const whole = { start: 0, end: turn.length }
  const all = { ...whole, words: prose.ownWords(whole), context: whole }
  if (!spans.every(isPlain)) return [...passages, { ...all, isDoubtful: true }]
  const question = turn.length <= LONGEST.answer ? lastQuestionIn(before) : undefined
  if (!question || ASKS.test(turn)) return passages
  return [...passages, { ...all, words: `${question} ${all.words}`, question, isDoubtful: false }]
}

function stretchesOf(text: string, { start, end }: Span): Span[] {
  return [...text.slice(start, end).matchAll(STRETCH)].map(({ index, 0: found }) => ({
    start: start + index + found.length - found.trimStart().length,
    end: start + index + found.trimEnd().length,
  }))
}

/** The question may be the last sentence but one, as in "Any allergies? That helps me choose." */
function lastQuestionIn(reply: string): string | undefined {
  const end = reply.slice(-2 * LONGEST.question).toWellFormed()
  return new Prose(end).sentences
    .map((span) => end.slice(span.start, span.end).trim())
    .filter(Boolean)
    .slice(-2)
    .findLast((sentence) => ASKS.test(sentence) && sentence.length <= LONGEST.question)
}
