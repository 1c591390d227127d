import { stem } from 'porter2'
import { runsOf } from '../classifier/linear.ts'
import { unique } from '../collections.ts'
import { OCCUPATIONS } from '../extraction/builtin/lexicon.ts'
import type { Vector } from '../index/vectors.ts'
import { STOP_WORDS } from '../text/stop-words.ts'
import { classOf, tokensOf } from './words.ts'

const OWNERS = ['I', 'MY', 'WE']

/** This many words after "I" or "my" are assumed to be about the speaker. */
const REACH = 5

/** The length of the suffix feature, which hints at a word's kind: -itis, -ologist. */
const ENDING = 4

/** A sentence's features: its words, their classes, its shape, and the words that follow "I", "my" or "we". */
export function featuresOf(sentence: string): string[] {
  const tokens = tokensOf(sentence)
  const classes = tokens.map((token) => (OCCUPATIONS.has(token) ? 'TRADE' : classOf(token)))
  const stems = tokens.map((token, at) => (classes[at] === 'NUMBER' ? '0' : stem(token)))
  const parts = tokens.map(
    (token, at) => classes[at] ?? (STOP_WORDS.has(token) || token.length < 3 ? token : '_'),
  )
  const shape = parts.filter((part, at) => part !== parts[at - 1])
  const owned = stems.flatMap((word, at) => {
    const owner = classes
      .slice(Math.max(0, at - REACH), at)
      .findLast((one) => OWNERS.includes(one ?? ''))
    return owner ? [`own ${word}`, `${owner}>${parts[at]}`, `own>${parts[at]}`] : []
  })
  const present = unique(classes.flatMap((one) => one ?? [])).sort()
  return unique([
    ...runsOf(['^', ...stems], 2),
    ...runsOf(['^', ...shape, '$'], 3).map((run) => `~${run}`),
    ...owned,
    ...present.flatMap((one, at) => present.slice(at).map((other) => `${one}+${other}`)),
    ...tokens.flatMap((token) => (token.length > ENDING + 1 ? `-${token.slice(-ENDING)}` : [])),
    `#${Math.min(Math.ceil(tokens.length / 4), 6)}`,
    present.some((one) => OWNERS.includes(one)) ? 'personal' : 'impersonal',
  ])
}

/** Scales the vector features to about the size of a word feature. */
const SCALE = 10

/** How a sentence's vector differs from the mean of the training sentences. */
export function featuresOfVector(
  vector: Vector,
  mean: readonly number[],
): { features: string[]; values: number[] } {
  return {
    features: mean.map((_, at) => `v${at}`),
    values: mean.map((usual, at) => SCALE * ((vector[at] ?? 0) - usual)),
  }
}
