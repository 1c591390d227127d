import { WEIGHTS } from './weights.ts'

/** How much a term tells, when `holding` of `total` texts have it. It is never negative. */
export function rarity(holding: number, total: number): number {
  return Math.log(1 + (total - holding + 0.5) / (holding + 0.5))
}

/** How much a text is about a term. `relativeLength` is its length over the average. */
export function prominence(frequency: number, relativeLength: number): number {
  const { saturation, lengthDiscount } = WEIGHTS
  const expected = saturation * (1 - lengthDiscount + lengthDiscount * relativeLength)
  return (frequency * (saturation + 1)) / (frequency + expected)
}
