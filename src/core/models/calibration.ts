import { dot, toVector, type Vector } from '../../model/index/vectors.ts'

/** Texts on nothing in particular. What a text has in common with these, it has with any. */
export const CALIBRATION_TEXTS = {
  passage: [
    'The tide went out and left a line of kelp on the shingle.',
    'Please bring the blue folder to the meeting on the second floor.',
    'Bronze is an alloy of copper and tin.',
    'Oh, that sounds lovely, thanks for letting me know!',
    'The loop exits once the counter reaches zero.',
  ],
  query: [
    'When does the tide go out?',
    'where is the meeting',
    'What is bronze made of?',
    'violin lessons',
    'Who wrote the letter?',
    'why does the loop exit',
    'How many players are on a rugby team?',
    'train timetable',
    'What did she say about it?',
    'How do I fold a paper crane?',
    'volcano',
    'Is it going to rain tomorrow?',
    'spelling mistakes in the report',
    'Which planet is the largest?',
    'what happened next',
    'price of wheat',
  ],
}

/** The least spread that is believed. A simple model gives all that it does not know one vector. */
const LEAST_SPREAD = 0.3

/** How much of the usual query is taken away. All of it would also take some of the subject. */
const CENTRING = 0.5

/** A shorter vector is only the error of rounding. */
const LEAST_LENGTH = 0.001

/** What sets a query apart from others, and the scale on which a memory's cosine with that is read. */
export interface Direction {
  vector: Vector
  /** The cosine of an unrelated text. */
  baseline: number
  /** What a perfect match adds to that. For some models it is 1, for others under a half. */
  spread: number
}

/**
 * Some models place a short text near every query, so that it beats a longer one that answers.
 * That share of the cosine shrinks when the usual query is taken away from the one that was asked.
 */
export function directionOf(
  query: Vector,
  { passage: passages, query: queries }: Record<keyof typeof CALIBRATION_TEXTS, Vector[]>,
): Direction {
  const usual = query.map((_, at) => mean(queries.map((other) => other[at] ?? 0)))
  const less = (share: number): Vector => query.map((value, at) => value - share * (usual[at] ?? 0))
  const [own, centred] = [less(1), less(CENTRING)]
  if (lengthOf(own) < LEAST_LENGTH) return { vector: own.fill(0), baseline: 0, spread: 1 }
  const vector = toVector(centred)
  const cosines = passages.map((other) => dot(vector, other)).sort((a, b) => a - b)
  const shared = mean(passages.flatMap((a, at) => passages.slice(0, at).map((b) => dot(a, b))))
  const ownShare = Math.min(lengthOf(own) / lengthOf(centred), 1)
  return {
    vector,
    // A text at right angles to the query is unrelated, even if the calibration texts are further still.
    baseline: Math.max(cosines[cosines.length >> 1] ?? 0, 0),
    spread: Math.sqrt(Math.max(1 - shared, LEAST_SPREAD ** 2)) * ownShare,
  }
}

function lengthOf(vector: Vector): number {
  return Math.sqrt(dot(vector, vector))
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length
}
