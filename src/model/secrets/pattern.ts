import * as z from 'zod'
import { LIMITS } from '../limits.ts'
import { filled, prose } from '../validation.ts'

export const secretKind = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be up to 40 lower-case letters, digits and hyphens')

export const secretPattern = z.strictObject({
  /** What a match is reported and replaced as. */
  kind: secretKind,
  /** The source of a regular expression. A group named `secret` narrows what is replaced. */
  pattern: filled(prose(LIMITS.valueBytes)),
})

/** A kind of secret that a store knows besides the built-in ones. */
export type SecretPattern = z.output<typeof secretPattern>

export function compilePattern({ pattern }: SecretPattern): RegExp {
  return new RegExp(pattern, 'dgm')
}
