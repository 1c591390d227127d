import * as z from 'zod'
import { memoryId } from './ids.ts'
import { LIMITS } from './limits.ts'
import { DEFAULT_IMPORTANCE, importance, KINDS, type Scalar } from './memory.ts'
import { ORIGINS } from './origin.ts'
import { SCOPE_FIELDS, scopeField } from './scope.ts'
import { time } from './time.ts'
import { filled, identifier, listOf, prose, tooLarge } from './validation.ts'

export const label = filled(prose(LIMITS.nameBytes))

export const tags = listOf(label, LIMITS.tags)

const scalar = z.union([prose(LIMITS.valueBytes), z.number(), z.boolean(), z.null()], {
  error: 'must be a string, a finite number, true, false or null',
})

export const metadata = z
  .custom<Record<string, Scalar>>(
    (value) =>
      typeof value !== 'object' || Object.keys(value ?? {}).length <= LIMITS.metadataFields,
    tooLarge(`must have at most ${LIMITS.metadataFields} fields`),
  )
  .refine((value) => !Object.hasOwn(value ?? {}, '__proto__'), 'cannot have a field "__proto__"')
  .pipe(z.record(label, scalar))

export const memoryInput = z.strictObject({
  text: filled(prose(LIMITS.textBytes)),
  kind: z.enum(KINDS).default('note'),
  importance: importance.default(DEFAULT_IMPORTANCE),
  /** The caller's own score. It is returned, and decides nothing. */
  confidence: z.number().optional(),
  tags: tags.default([]),
  /** The caller's own fields: returned and filterable, never searched. */
  metadata: metadata.default({}),
  /** Only owners can read a private memory. */
  private: z.boolean().default(false),
  /** Default: `user` for an owner, `agent` for an agent. Never above that of what it cites. */
  origin: z.enum(ORIGINS).optional(),
  /** Fields of the handle's scope to drop, so that more readers see it. */
  across: listOf(scopeField, SCOPE_FIELDS.length).default([]),
  speaker: label.optional(),
  /** The conversation. Its turns keep the order in which they were saved. */
  thread: label.optional(),
  /** When it was said. Default: now. */
  observedAt: time.optional(),
  /** Default: `observedAt`. */
  validFrom: time.optional(),
  /** Default: open-ended. */
  validUntil: time.optional(),
  /** The memories it was derived from. It is erased with any of them. */
  cites: listOf(memoryId, LIMITS.cites).default([]),
  /** The caller's label, such as a URL or a message id: returned, never searched. */
  ref: prose(LIMITS.valueBytes).optional(),
  /** Makes a retry safe: the same key and input give the first result. */
  idempotencyKey: identifier.optional(),
})

export type MemoryInput = z.input<typeof memoryInput>

/** A `MemoryInput` that has been checked, with its defaults filled in. */
export type Draft = z.output<typeof memoryInput>

/** A `MemoryInput`, or just its text. */
export const textOrMemoryInput = z.preprocess(
  (value: string | MemoryInput) => (typeof value === 'string' ? { text: value } : value),
  memoryInput,
)
