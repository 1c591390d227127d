import { groupBy } from '../collections.ts'
import type { FeatureWeights, Lesson } from './lessons.ts'

/** Chance gives so many standard errors. A feature counts only beyond them, and fully far beyond. */
const BY_CHANCE = 2.5

/**
 * How far the grades of one memory are taken to go together, once so many memories are graded. Among
 * few, a boost is about just those memories. Among many, some feature of the helpful ones always stands out.
 */
const ALIKE = { share: 0.5, fromMemories: 60 }

/** Means are taken as if so many more examples had said nothing. */
const PRIOR_EXAMPLES = { all: 20, feature: 5 }

/** Each feature by itself: how much better than usual the memories with it were graded. */
export function boostsFrom(lessons: readonly Lesson[]): FeatureWeights {
  const examples = lessons.flat()
  const total = (of: (grade: number) => number): number =>
    examples.reduce((sum, { grade }) => sum + of(grade), 0)
  const usual = total((grade) => grade) / (examples.length + PRIOR_EXAMPLES.all)
  const spread = Math.sqrt(total((grade) => (grade - usual) ** 2) / examples.length)

  const memories = new Set(examples.map(({ memory }) => memory)).size
  const alike = ALIKE.share * Math.min(1, memories / ALIKE.fromMemories) ** 2
  const graded = examples.flatMap(({ features, ...example }) =>
    features.map((feature) => ({ feature, ...example })),
  )
  const boosts = [...groupBy(graded, ({ feature }) => feature)].flatMap(([feature, own]) => {
    const surplus = own.reduce((sum, { grade }) => sum + grade - usual, 0)
    // A memory that helped will help again for the same question, which says little more of its features.
    const repeats = [...groupBy(own, ({ memory }) => memory).values()].map(({ length }) => length)
    const variance =
      spread ** 2 * repeats.reduce((sum, times) => sum + times * (1 + (times - 1) * alike), 0)
    const belief = 1 - (variance * BY_CHANCE ** 2) / surplus ** 2
    const boost = (belief * surplus) / (own.length + PRIOR_EXAMPLES.feature)
    return belief > 0 ? [[feature, boost] as const] : []
  })
  return Object.fromEntries(boosts)
}
