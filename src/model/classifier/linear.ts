/** By feature, what it adds to the log-odds of each class but the first, in hundredths. */
export type Weights = Readonly<Record<string, readonly number[]>>

/** Every example has it. */
export const BIAS = ''

const UNIT = 100

/** The probability of each class, by multinomial logistic regression. A feature's value is 1, unless `values` has another. */
export function classify(
  weights: Weights,
  features: readonly string[],
  values?: readonly number[],
): number[] {
  const odds = [0, ...(weights[BIAS] ?? [])]
  for (const [place, feature] of features.entries())
    if (Object.hasOwn(weights, feature))
      for (const [at, weight] of (weights[feature] ?? []).entries())
        odds[at + 1] = (odds[at + 1] ?? 0) + weight * (values?.[place] ?? 1)
  return sharesOf(odds)
}

/** The probabilities that go with log-odds in hundredths. */
export function sharesOf(odds: readonly number[]): number[] {
  const greatest = Math.max(...odds)
  const shares = odds.map((one) => Math.exp((one - greatest) / UNIT))
  const total = shares.reduce((sum, share) => sum + share)
  return shares.map((share) => share / total)
}

/** Each run of one to `longest` tokens. */
export function runsOf(tokens: readonly string[], longest: number): string[] {
  return tokens.flatMap((_, at) =>
    Array.from({ length: Math.min(longest, tokens.length - at) }, (_, more) =>
      tokens.slice(at, at + more + 1).join(' '),
    ),
  )
}
