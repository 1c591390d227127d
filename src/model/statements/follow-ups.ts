import type { Topic } from '../memory/topics.ts'
import { foldCase } from '../text/fold.ts'
import type { Judged } from './statements.ts'

/** A follow-up must score `floor` by itself, and keeps its topic from `ownTopic`. Its score is raised to `lasting`. */
const FOLLOW_UP = { floor: 0.1, ownTopic: 0.5, lasting: 0.8 }

/** A word with a capital that does not open its sentence. */
const NAME = /(?<=[\p{L}\p{N},] )\p{Lu}\p{L}{2,}/gu

/** Whether a known name in the passage could make it lasting. */
export function mayFollowUp({ lasting, isDoubtful, question }: Judged): boolean {
  return !isDoubtful && !question && lasting >= FOLLOW_UP.floor && lasting < FOLLOW_UP.lasting
}

/**
 * "Monty was put to sleep" says little to a classifier, and much after "we have a beagle called Monty". So a passage
 * that has a name from an earlier statement counts as lasting, with that statement's topic.
 */
export function withFollowUps(
  passages: readonly Judged[],
  earlier: readonly { text: string; topic: Topic }[],
): Judged[] {
  const topics = new Map(
    earlier.flatMap(({ text, topic }) =>
      (text.match(NAME) ?? []).map((name) => [foldCase(name), topic] as const),
    ),
  )
  return passages.map((one) => {
    const words = mayFollowUp(one) ? (foldCase(one.words).match(/\p{L}+/gu) ?? []) : []
    const topic = words.map((word) => topics.get(word)).find(Boolean)
    if (!topic) return one
    return {
      ...one,
      lasting: FOLLOW_UP.lasting,
      topic: one.lasting < FOLLOW_UP.ownTopic ? topic : one.topic,
    }
  })
}
