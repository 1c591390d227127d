import { groupBy } from '../collections.ts'
import type { FeatureWeights, Lesson } from './lessons.ts'

/** A feature gets a boost only beyond this many standard errors, and its full boost only far beyond. */
const BY_CHANCE = 2.5

/**
 * The assumed correlation between repeated grades of one memory, reached once `fromMemories` memories are graded. With
 * few memories, a boost is about just those. With many, some feature of the helpful ones always stands out by chance.
 */
const ALIKE = { share: 0.5, fromMemories: 60 }

/** Smoothing: means are computed as if there were this many extra neutral examples. */
const PRIOR_EXAMPLES = { all: 20, feature: 5 }

/** For each feature independently, how much better than average the memories that have it were graded. */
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
    // Repeated grades of one memory are correlated, so they add little evidence about its features.
    const repeats = [...groupBy(own, ({ memory }) => memory).values()].map(({ length }) => length)
    const variance =
      spread ** 2 * repeats.reduce((sum, times) => sum + times * (1 + (times - 1) * alike), 0)
    const belief = 1 - (variance * BY_CHANCE ** 2) / surplus ** 2
    const boost = (belief * surplus) / (own.length + PRIOR_EXAMPLES.feature)
    return belief > 0 ? [[feature, boost] as const] : []
  })
  return Object.fromEntries(boosts)
}
