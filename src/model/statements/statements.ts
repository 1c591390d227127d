import { isEnglish } from '../extraction/doubts.ts'
import type { Span } from '../extraction/sentences.ts'
import { type Classification, judge } from './classifier.ts'
import { LONGEST, type Passage } from './passages.ts'
import { tellsOfChange } from './words.ts'

/**
 * The probability that a passage needs to count as lasting. It is lower for a `change`, since missing one leaves the
 * old value standing, for a `note`, which someone already thought worth keeping, and for a sentence `beside` a lasting
 * one, which often completes it.
 */
export const FLOORS = {
  usual: 0.42,
  change: 0.25,
  beside: 0.2,
  note: 0.25,
  answer: 0.35,
  doubtful: 0.85,
}

const MOST_STATEMENTS = 10

/** In characters. A larger gap between sentences means other text or a paragraph break. */
const LONGEST_GAP = 1

/** If only this many letters remain outside a passage's claims, it says nothing more, in any language. */
const FEW_LETTERS = 6

export type Judged = Passage & Classification

/** Something lasting that a user has said of themselves. */
export interface Statement extends Classification {
  text: string
  /** Whether the text opens with the assistant's question. */
  isAnswer: boolean
}

function lasts({ words, lasting, isDoubtful, question }: Judged, isNote: boolean): boolean {
  if (isDoubtful) return lasting >= FLOORS.doubtful
  if (question) return lasting >= FLOORS.answer
  return lasting >= (isNote ? FLOORS.note : tellsOfChange(words) ? FLOORS.change : FLOORS.usual)
}

/**
 * The statements of a turn, except those that its claims already cover. `claimed` are the quotes of those claims, and
 * `doubted` the quotes of claims that wait for review, whose meaning may depend on the whole turn.
 */
export function statementsOf(
  { text, isNote }: { text: string; isNote: boolean },
  passages: readonly Judged[],
  { claimed, doubted }: Record<'claimed' | 'doubted', readonly Span[]>,
): Statement[] {
  const unclaimed = passages.filter((one) => !isClaimed(text, one, claimed))
  const sure = unclaimed.filter((one) => lasts(one, isNote))
  const lasting = sure
    .map((one) => withNeighbours(one, unclaimed, sure))
    .flatMap((one) => {
      if (!doubted.some((span) => overlap(span, one))) return one
      return text.length <= LONGEST.passage
        ? { ...one, context: { start: 0, end: text.length } }
        : []
    })
  const answer = lasting.find(({ question }) => question)
  if (answer) {
    const { topic, question } = answer
    return [
      { topic, lasting: answer.lasting, text: `${question} → ${text.trim()}`, isAnswer: true },
    ]
  }
  const joined: (Classification & Span)[] = []
  const isClaimedAfter = ({ end, context }: Judged): boolean =>
    claimed.some(({ start }) => end <= start && start < context.end)
  for (const one of lasting.toSorted((a, b) => a.context.start - b.context.start)) {
    const context = isClaimedAfter(one) ? { ...one.context, end: one.end } : one.context
    const last = joined.at(-1)
    if (!last || context.start >= last.end) joined.push({ ...one, ...context })
    else
      joined[joined.length - 1] = {
        ...(one.lasting > last.lasting ? one : last),
        start: last.start,
        end: Math.max(last.end, context.end),
      }
  }
  return joined.slice(0, MOST_STATEMENTS).map(({ start, end, topic, lasting }) => ({
    topic,
    lasting,
    text: text.slice(start, end).trim(),
    isAnswer: false,
  }))
}

/**
 * Extends a passage to its neighbours. A lasting neighbour on another topic stays separate, so that each can be
 * changed or forgotten alone.
 */
function withNeighbours(one: Judged, all: readonly Judged[], sure: readonly Judged[]): Judged {
  const at = all.indexOf(one)
  const standsAlone = (other: Judged): boolean =>
    sure.includes(other) && other.topic !== one.topic && !overlap(other, one)
  const joins = (other: Judged | undefined): other is Judged =>
    other !== undefined &&
    !standsAlone(other) &&
    !overlap(other, one) &&
    other.lasting >= FLOORS.beside &&
    Math.max(other.start - one.end, one.start - other.end) <= LONGEST_GAP &&
    Math.max(other.end - one.start, one.end - other.start) <= LONGEST.passage
  const next = all[at + 1]
  const isAfterthought = !next || !standsAlone(next) || tellsOfChange(next.words)
  const context = isAfterthought ? one.context : { ...one.context, end: one.end }
  const spans = [context, ...[all[at - 1], all[at + 1]].filter(joins)]
  const start = Math.min(...spans.map(({ start }) => start))
  return { ...one, context: { start, end: Math.max(...spans.map(({ end }) => end)) } }
}

const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end

function isClaimed(text: string, { start, end }: Span, claimed: readonly Span[]): boolean {
  const own = claimed.filter((span) => overlap(span, { start, end }))
  if (own.length === 0) return false
  const said = text.slice(start, end)
  const rest = said.replace(/./gs, (unit, at) =>
    own.some((span) => span.start <= start + at && start + at < span.end) ? ' ' : unit,
  )
  if (rest.replace(/\P{L}/gu, '').length <= FEW_LETTERS) return true
  return isEnglish(said) && judge(rest).lasting < FLOORS.usual
}
