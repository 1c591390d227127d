/**
 * Which extracted claims count at once, and not only after a review.
 * - `own`: those that the user plainly asserts in a turn of their own.
 * - `literal`: only those of them whose value stands in the quote.
 * - `all`, `none`: whoever said it, and however.
 */
export const ADMITS = ['own', 'literal', 'all', 'none'] as const
export type Admit = (typeof ADMITS)[number]

/** What is known of how a claim rests on its turn. */
export interface Grounds {
  isAsserted: boolean
  isLiteral: boolean
}

export function countsAtOnce(admit: Admit, { isAsserted, isLiteral }: Grounds): boolean {
  return { own: isAsserted, literal: isAsserted && isLiteral, all: true, none: false }[admit]
}
