import { unique } from '../collections.ts'
import type { FeatureWeights, Lesson } from './lessons.ts'

const ROUNDS = 60
const STEP = 0.3

/** The strength of L2 regularisation, in lessons' worth of evidence. */
const SHRINKAGE = 2

/** A weight smaller than this is not kept. */
const NEGLIGIBLE = 0.01

interface Row {
  grade: number
  match: number
  columns: number[]
}

/**
 * Pairwise logistic regression: in each bundle, a memory with a better grade should score higher. The query match gets
 * a weight too, so that no feature takes credit for it. The other weights are then scaled by the match's weight.
 */
export function trainRanker(lessons: readonly Lesson[]): FeatureWeights {
  const features = unique(lessons.flat().flatMap((example) => example.features))
  const columnOf = new Map(features.map((feature, column) => [feature, column]))
  const bundles = lessons.map((lesson) =>
    lesson.map(({ features, ...rest }) => ({
      ...rest,
      columns: features.flatMap((feature) => columnOf.get(feature) ?? []),
    })),
  )

  // The last weight is the match's. The optimiser is Adagrad.
  const weights = new Float64Array(features.length + 1).fill(1, -1)
  const history = new Float64Array(weights.length).fill(1)
  for (let round = 0; round < ROUNDS; round++) {
    const slopes = weights.map((weight) => -SHRINKAGE * weight).fill(0, -1)
    for (const rows of bundles) addSlopes(slopes, rows, weights)
    slopes.forEach((slope, at) => {
      history[at] = (history[at] ?? 0) + slope ** 2
      weights[at] = (weights[at] ?? 0) + (STEP * slope) / Math.sqrt(history[at])
    })
  }

  // The divisor is at least 1, so that feedback that ignores the match cannot override it.
  const unit = Math.max(weights.at(-1) ?? 1, 1)
  const scaled = features.map((feature, at) => [feature, (weights[at] ?? 0) / unit] as const)
  return Object.fromEntries(scaled.filter(([, weight]) => Math.abs(weight) >= NEGLIGIBLE))
}

function addSlopes(slopes: Float64Array, rows: readonly Row[], weights: Float64Array): void {
  const last = weights.length - 1
  const scores = rows.map(({ match, columns }) =>
    columns.reduce((sum, at) => sum + (weights[at] ?? 0), match * (weights[last] ?? 0)),
  )
  rows.forEach(({ grade, match, columns }, one) => {
    let push = 0
    rows.forEach((other, at) => {
      const side = Math.sign(grade - other.grade)
      if (side !== 0) push += side / (1 + Math.exp(side * ((scores[one] ?? 0) - (scores[at] ?? 0))))
    })
    // A long bundle has more pairs, but is not more evidence.
    push /= Math.sqrt(rows.length)
    for (const at of columns) slopes[at] = (slopes[at] ?? 0) + push
    slopes[last] = (slopes[last] ?? 0) + push * match
  })
}
