/** For each feature, what it adds to the log-odds of each class except the first, in hundredths. */
export type Weights = Readonly<Record<string, readonly number[]>>

/** The intercept: a feature that every example has. */
export const BIAS = ''

const UNIT = 100

/** Each class's probability, by multinomial logistic regression. Feature values default to 1. */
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

/** Softmax over log-odds that are given in hundredths. */
export function sharesOf(odds: readonly number[]): number[] {
  const greatest = Math.max(...odds)
  const shares = odds.map((one) => Math.exp((one - greatest) / UNIT))
  const total = shares.reduce((sum, share) => sum + share)
  return shares.map((share) => share / total)
}

/** All n-grams of 1 to `longest` tokens. */
export function runsOf(tokens: readonly string[], longest: number): string[] {
  return tokens.flatMap((_, at) =>
    Array.from({ length: Math.min(longest, tokens.length - at) }, (_, more) =>
      tokens.slice(at, at + more + 1).join(' '),
    ),
  )
}
