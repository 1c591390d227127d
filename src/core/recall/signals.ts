import * as z from 'zod'

const numbers = <const Name extends string>(...names: Name[]) =>
  z.partialRecord(z.enum(names), z.number())

/** A score is the sum of its parts, times each of its factors. Parts of 0 and factors of 1 are left out. */
export const signals = z.object({
  parts: numbers('words', 'meaning', 'neighbours', 'thread', 'period'),
  factors: numbers(
    'speaker',
    'period',
    'dated',
    'substance',
    'importance',
    'standing',
    'relations',
    'repeat',
    'reranker',
    'learning',
  ),
})
export type Signals = z.output<typeof signals>

export interface Scored {
  score: number
  signals: Signals
}

export function withFactor<T extends Scored>(
  scored: T,
  name: keyof Signals['factors'],
  factor: number,
): T {
  if (factor === 1) return scored
  const { parts, factors } = scored.signals
  const signals = { parts, factors: { ...factors, [name]: factor } }
  return { ...scored, score: scored.score * factor, signals }
}

/** A stable sort: ties keep their order. */
export function bestFirst<T extends Scored>(scored: readonly T[]): T[] {
  return scored.toSorted((a, b) => b.score - a.score)
}
