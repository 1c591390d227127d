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
  /** The end of the assistant's turn right before it, if there was one. */
  after?: string
}

export interface KnownKey {
  key: string
  /** Whether it has several values at once. */
  many: boolean
  /** Whether the user has claims on it, or it is defined. If not, it is only one of the usual keys. */
  inUse: boolean
  /** What a usual key is for. */
  about?: string | undefined
}

/** One value that holds when a turn is said. */
export interface KnownFact {
  /** Absent for the user. */
  subject?: string
  key: string
  value: Json
  /** Whether it is one of the several values that its key can have. */
  many: boolean
}

export const extractedClaim = claimInput.safeExtend({
  /** The words of the turn that it rests on. */
  quote: filled(prose(LIMITS.textBytes)),
  /** The turn only suggests it, so it waits for review. */
  inferred: z.boolean().default(false),
  /** It holds beside any other value of its key, unless that is defined or known to have only one. */
  adds: z.boolean().default(false),
})

/** A claim, with its quote. Its subject defaults to the user, and its start to when the turn was said. */
export type ExtractedClaim = z.input<typeof extractedClaim>
