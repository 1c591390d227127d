import { BIAS, sharesOf, type Weights } from '../src/model/classifier/linear.ts'
import { countBy } from '../src/model/collections.ts'

export interface Example {
  features: readonly string[]
  values?: readonly number[]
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
  const places = new Map(kept.map((feature, at) => [feature, at * classes]))
  const rows = examples.map(({ features, values, label }) => {
    const known = [BIAS, ...features].flatMap((feature, at) =>
      places.has(feature) ? { place: places.get(feature) ?? 0, value: values?.[at - 1] ?? 1 } : [],
    )
    return { known, label }
  })
  const zeros = (): Float64Array => new Float64Array(kept.length * classes)
  const [weights, squares] = [zeros(), zeros()]

  for (let round = 0; round < ROUNDS; round++) {
    const slopes = weights.map((weight) => (penalty * weight) / 100)
    for (const { known, label } of rows) {
      const odds = new Float64Array(classes)
      for (const { place, value } of known)
        for (let at = 0; at < classes; at++) add(odds, at, value * (weights[place + at] ?? 0))
      const errors = sharesOf([0, ...odds]).map((share, at) => share - Number(at === label))
      for (const { place, value } of known)
        for (let at = 0; at < classes; at++) add(slopes, place + at, value * (errors[at + 1] ?? 0))
    }
    for (const [at, slope] of slopes.entries()) {
      add(squares, at, slope ** 2)
      add(weights, at, (-STEP * slope) / Math.sqrt(1 + (squares[at] ?? 0)))
    }
  }
  const rounded = [...places].map(
    ([feature, place]) =>
      [feature, Array.from(weights.subarray(place, place + classes), Math.round)] as const,
  )
  return Object.fromEntries(
    rounded.filter(
      ([feature, own]) => feature === BIAS || own.some((one) => Math.abs(one) >= smallest),
    ),
  )
}

function add(sums: Float64Array, at: number, more: number): void {
  sums[at] = (sums[at] ?? 0) + more
}
