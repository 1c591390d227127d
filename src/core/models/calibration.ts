import { dot, meanOf, toVector, type Vector } from '../../model/index/vectors.ts'

/** Fixed texts on unrelated subjects. They measure how close unrelated texts are, which differs between embedders. */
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

/** An embedder's vectors for those texts. They are stored with a tenant's vectors, so that no hook computes them. */
export interface Calibration {
  /** The mean of the queries. */
  usual: Float32Array
  passages: Vector[]
}

const FLOAT_BYTES = 4

export function encodeCalibration(queries: readonly Vector[], passages: readonly Vector[]): Buffer {
  const numbers = [meanOf(queries), ...passages].flatMap((vector) => [...vector])
  const bytes = Buffer.alloc(numbers.length * FLOAT_BYTES)
  for (const [at, value] of numbers.entries()) bytes.writeFloatLE(value, at * FLOAT_BYTES)
  return bytes
}

export function decodeCalibration(bytes: Uint8Array, dimensions: number): Calibration {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const vectorAt = (place: number): Vector =>
    new Float32Array(dimensions).map((_, at) =>
      view.getFloat32((place * dimensions + at) * FLOAT_BYTES, true),
    )
  const length = bytes.length / FLOAT_BYTES / dimensions - 1
  return { usual: vectorAt(0), passages: Array.from({ length }, (_, place) => vectorAt(place + 1)) }
}

/** The minimum spread. A simple model maps every text that it does not know to the same vector. */
const LEAST_SPREAD = 0.3

/** The share of the mean query that is subtracted. Subtracting all of it would also remove part of the subject. */
const CENTRING = 0.5

/** A shorter vector is only rounding error. */
const LEAST_LENGTH = 0.001

/** A centred query vector, and the scale on which to read a memory's cosine with it. */
export interface Direction {
  vector: Vector
  /** The cosine of an unrelated text. */
  baseline: number
  /** What a perfect match adds to the baseline. For some models it is 1, for others under 0.5. */
  spread: number
}

/**
 * Some models place a short text near every query, so that it beats a longer text that has the answer. Subtracting part
 * of the mean query from the actual query reduces that bias.
 */
export function directionOf(query: Vector, { usual, passages }: Calibration): Direction {
  const less = (share: number): Vector => query.map((value, at) => value - share * (usual[at] ?? 0))
  const [own, centred] = [less(1), less(CENTRING)]
  if (lengthOf(own) < LEAST_LENGTH) return { vector: own.fill(0), baseline: 0, spread: 1 }
  const vector = toVector(centred)
  const cosines = passages.map((other) => dot(vector, other)).sort((a, b) => a - b)
  const shared = mean(passages.flatMap((a, at) => passages.slice(0, at).map((b) => dot(a, b))))
  const ownShare = Math.min(lengthOf(own) / lengthOf(centred), 1)
  return {
    vector,
    // A text orthogonal to the query is unrelated, even if the calibration texts have negative cosines.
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
