import { WEIGHTS } from './weights.ts'

/** Inverse document frequency of a term that `holding` of `total` texts contain. It is never negative. */
export function idf(holding: number, total: number): number {
  return Math.log(1 + (total - holding + 0.5) / (holding + 0.5))
}

/** BM25's normalised term frequency. `relativeLength` is the text's length divided by the average. */
export function tfNorm(frequency: number, relativeLength: number): number {
  const { k1, b } = WEIGHTS
  const expected = k1 * (1 - b + b * relativeLength)
  return (frequency * (k1 + 1)) / (frequency + expected)
}
