import { classify } from '../classifier/linear.ts'
import { isEnglish } from '../extraction/doubts.ts'
import type { Vector } from '../index/vectors.ts'
import { TOPIC_TRAITS, TOPICS, type Topic } from '../memory/topics.ts'
import { featuresOf, featuresOfVector } from './features.ts'
import meaning from './meaning/weights.json' with { type: 'json' }
import words from './words/weights.json' with { type: 'json' }

/** The embedder whose vectors the second classifier was trained on. */
export const MEANING_MODEL = meaning.model

/** The vector's weight in the topic, against the word features, which were mostly trained on English. */
const MEANING_SHARE = { english: 0.5, other: 0.8 }

/**
 * A request can drown out a remark in the same sentence: "im allergic to nuts, where is my order?" So a clause that
 * scores above `floor` contributes `share` of the result. Health and diet use `vital`.
 */
const CLAUSE = { usual: { floor: 0.75, share: 0.5 }, vital: { floor: 0.55, share: 0.8 } }
const CLAUSE_END = /[,;] | [-–—] | (?=(?:but|so|because|cos|btw|i'?m|i am)\b)/i

export interface Classification {
  /** The probability that the sentence says something lasting about its speaker. */
  lasting: number
  /** The statement's most likely topic. */
  topic: Topic
}

/**
 * Two logistic regressions decide whether a sentence lasts, and its topic. They use its words and, if given, its
 * `vector` from `MEANING_MODEL`.
 */
export function judge(sentence: string, vector?: Vector): Classification {
  const whole = judgeWhole(sentence, vector)
  const clauses = sentence.split(CLAUSE_END)
  if (clauses.length < 2) return whole
  const [best = whole] = clauses.map((one) => judgeWhole(one)).sort((a, b) => b.lasting - a.lasting)
  const { floor, share } = CLAUSE[TOPIC_TRAITS[best.topic].worth === 1 ? 'vital' : 'usual']
  if (best.lasting < Math.max(floor, whole.lasting)) return whole
  return {
    topic: whole.lasting < 0.5 ? best.topic : whole.topic,
    lasting: share * best.lasting + (1 - share) * whole.lasting,
  }
}

function judgeWhole(sentence: string, vector?: Vector): Classification {
  const features = featuresOf(sentence)
  const byWords = classify(words.topic, features)
  if (!vector) return verdictOf(classify(words.lasting, features), byWords)
  const { features: dimensions, values } = featuresOfVector(vector, meaning.mean)
  const byMeaning = classify(meaning.topic, dimensions, values)
  const share = MEANING_SHARE[isEnglish(sentence) ? 'english' : 'other']
  return verdictOf(
    classify(meaning.lasting, [...dimensions, ...features], values),
    byWords.map((one, at) => (1 - share) * one + share * (byMeaning[at] ?? 0)),
  )
}

function verdictOf([, lasting = 0]: readonly number[], topics: readonly number[]): Classification {
  return { lasting, topic: TOPICS[topics.indexOf(Math.max(...topics))] ?? 'self' }
}

/** Any name or pronoun, and the verb after it. */
const THIRD_PERSON = /^(?:(?:the )?\p{L}+ )??(is|has|does|doesn't|can|can't|cannot|\p{L}+s)(?= )/iu
const VERBS: Record<string, string> = { is: 'am', has: 'have', does: 'do', "doesn't": "don't" }

/** Rewrites a note such as "Ada has two cats" in the first person, on which the classifier was trained, and judges it. */
export function judgeNote(note: string, vector?: Vector): Classification {
  const inFirstPerson = (_: string, verb: string): string =>
    `I ${VERBS[verb.toLowerCase()] ?? verb.replace(/s$/, '')}`
  const spoken = /^(?:i|my|we|our)\b/i.test(note) ? note : note.replace(THIRD_PERSON, inFirstPerson)
  return judge(spoken.replace(/^(?:the )?\p{L}+['’]s\b/iu, 'my'), vector)
}
