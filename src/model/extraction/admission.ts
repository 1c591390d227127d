/**
 * Which extracted claims are accepted without review.
 * - `own`: claims that the user plainly asserts in their own turn.
 * - `literal`: like `own`, but the value must also appear in the quote.
 * - `all`, `none`: every claim or no claim, whoever said it and however.
 */
export const ADMITS = ['own', 'literal', 'all', 'none'] as const
export type Admit = (typeof ADMITS)[number]

/** How well a claim is supported by its turn. */
export interface Grounds {
  isAsserted: boolean
  isLiteral: boolean
}

export function countsAtOnce(admit: Admit, { isAsserted, isLiteral }: Grounds): boolean {
  return { own: isAsserted, literal: isAsserted && isLiteral, all: true, none: false }[admit]
}
