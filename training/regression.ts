import { BIAS, classify, type Weights } from '../src/model/classifier/linear.ts'
import { countBy } from '../src/model/collections.ts'

export interface Example {
  features: readonly string[]
  /** The number of its class. */
  label: number
}

interface Settings {
  /** A feature of fewer examples is left out. */
  fewest: number
  /** The strength of the L2 penalty. */
  penalty: number
  /** A smaller weight, in hundredths, is not worth its bytes. */
  smallest: number
}

const ROUNDS = 200
const STEP = 50

/** Fits the weights of `classify`, by AdaGrad over all examples at once, so the result depends on no order. */
export function train(
  examples: readonly Example[],
  { fewest, penalty, smallest }: Settings,
): Weights {
  const classes = examples.reduce((most, { label }) => Math.max(most, label), 0)
  const counts = countBy(
    examples.flatMap(({ features }) => features),
    (feature) => feature,
  )
  const kept = [
    BIAS,
    ...Object.keys(counts).filter((feature) => (counts[feature] ?? 0) >= fewest),
  ].sort()
  const zeros = (): Record<string, number[]> =>
    Object.fromEntries(kept.map((feature) => [feature, new Array<number>(classes).fill(0)]))
  const [weights, squares] = [zeros(), zeros()]

  for (let round = 0; round < ROUNDS; round++) {
    const gradients = zeros()
    for (const { features, label } of examples) {
      const errors = classify(weights, features).map((share, at) => share - Number(at === label))
      for (const feature of [BIAS, ...features])
        if (Object.hasOwn(gradients, feature)) add(gradients[feature] ?? [], errors.slice(1))
    }
    for (const [feature, own] of Object.entries(weights)) {
      const slopes = (gradients[feature] ?? []).map(
        (slope, at) => slope + (penalty * (own[at] ?? 0)) / 100,
      )
      const sums = add(
        squares[feature] ?? [],
        slopes.map((slope) => slope ** 2),
      )
      add(
        own,
        slopes.map((slope, at) => (-STEP * slope) / Math.sqrt(1 + (sums[at] ?? 0))),
      )
    }
  }
  const rounded = Object.entries(weights).map(
    ([feature, own]) => [feature, own.map(Math.round)] as const,
  )
  return Object.fromEntries(
    rounded.filter(
      ([feature, own]) => feature === BIAS || own.some((one) => Math.abs(one) >= smallest),
    ),
  )
}

function add(sums: number[], more: readonly number[]): number[] {
  for (const [at, value] of more.entries()) sums[at] = (sums[at] ?? 0) + value
  return sums
}
