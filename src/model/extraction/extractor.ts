import * as z from 'zod'
import { claimInput } from '../facts/claim.ts'
import type { Json } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { filled, prose } from '../validation.ts'

/** What an extractor is given to read. */
export interface Turn {
  /** Its first 16,000 characters. */
  text: string
  /** `user`, `assistant`, `tool`, or the name of another person. */
  speaker: string
  /** When it was said, as ISO 8601, with the speaker's offset if that is known. */
  observedAt: string
  /** The end of the assistant's previous turn, if there was one. */
  after?: string
}

export interface KnownKey {
  key: string
  /** Whether it has several values at once. */
  many: boolean
  /** Whether the user has claims on the key, or it is defined. If not, it is only a built-in suggestion. */
  inUse: boolean
  /** For a built-in key, what it is for. */
  about?: string | undefined
}

/** A value that was current when the turn was said. */
export interface KnownFact {
  /** Absent for the user. */
  subject?: string
  key: string
  value: Json
  /** Whether it is one of the several values that its key can have. */
  many: boolean
}

export const extractedClaim = claimInput.safeExtend({
  /** The words of the turn that support the claim. */
  quote: filled(prose(LIMITS.textBytes)),
  /** The turn only implies the claim, so it waits for review. */
  inferred: z.boolean().default(false),
  /** The value adds to the key's other values, unless the key is defined or known to be single-valued. */
  adds: z.boolean().default(false),
})

/** A claim, with its quote. Its subject defaults to the user, and its start to when the turn was said. */
export type ExtractedClaim = z.input<typeof extractedClaim>
