import * as z from 'zod'
import { anchor } from '../anchors/anchor.ts'
import { claimInput } from '../facts/claim.ts'
import { keyRules } from '../facts/definition.ts'
import { wellFormedId } from '../ids.ts'
import { label } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { CLASHES, HOLDS, MARK_TYPES, OUTCOMES } from '../marks/marks.ts'
import type { OwnField } from '../memory/fields.ts'
import { form } from '../memory/memory.ts'
import { memoryInput } from '../memory/memory-input.ts'
import { ORIGINS } from '../origin.ts'
import { scope } from '../scope.ts'
import { time } from '../time.ts'
import { identifier, listOf } from '../validation.ts'

export const EXPORT_FORMAT = 'asknown-export/1'

const id = wellFormedId
const localScope = scope.omit({ tenant: true })
const origin = z.enum(ORIGINS)

const sightings = listOf(
  z.strictObject({
    anchor,
    repository: identifier,
    path: anchor,
    type: z.enum(['mention', 'area']).optional(),
    file: label.optional(),
    content: anchor.optional(),
    code: label.optional(),
    commit: z.hex().max(64).optional(),
  }),
  LIMITS.batch,
).default([])

const mark = z.strictObject({
  type: z.enum(MARK_TYPES),
  other: id.optional(),
  actor: identifier.optional(),
  origin,
  at: time,
  from: time.optional(),
  partial: z.literal(true).optional(),
  question: z.strictObject({ reason: z.enum([...HOLDS, ...CLASHES]), expiresAt: time }).optional(),
  lifted: z
    .strictObject({ at: time, outcome: z.enum(OUTCOMES), actor: identifier.optional() })
    .optional(),
  sightings,
})
export type MarkRecord = z.output<typeof mark>

const marks = listOf(mark, LIMITS.batch).default([])

const claim = claimInput.safeExtend({
  subject: label,
  validFrom: time,
  /** Orders undated claims that start at the same instant. */
  commit: z.int().optional(),
  held: z.boolean().default(false),
})
export type ClaimRecord = z.output<typeof claim>

/** An erased claim's position in the timeline, which keeps an older value from coming back. */
const blank = claim.safeExtend({
  origin,
  recordedAt: time,
  /** Its value is erased, and `null` stands in for it. */
  valueErased: z.boolean().default(false),
  /** Blanks with the same number had the same conditions, which are erased. */
  conditionsErased: z.int().optional(),
})

const header = z.strictObject({
  type: z.literal('export'),
  format: z.literal(
    EXPORT_FORMAT,
    `must be ${EXPORT_FORMAT}. If a newer release wrote it, upgrade`,
  ),
  at: time,
})

/** Without an end record, a file truncated at a line break would look complete. */
const end = z.strictObject({ type: z.literal('end') })

const key = keyRules.extend({
  type: z.literal('key'),
  valueType: keyRules.shape.type,
  id: identifier,
  key: label,
  implied: z.literal(true).optional(),
  scope: localScope,
  recordedAt: time,
})

const erased = z.strictObject({
  type: z.literal('erased'),
  id,
  scope: localScope,
  private: z.boolean(),
  erasedAt: time,
  blanks: listOf(blank, LIMITS.claims).default([]),
  marks,
})

const memory = memoryInput
  .omit({ across: true, replaces: true, idempotencyKey: true, propose: true })
  .extend({
    type: z.literal('memory'),
    id,
    scope: localScope,
    /** The writer's scope, if it differs from `scope`. */
    writtenFrom: localScope.optional(),
    private: z.boolean(),
    actor: identifier,
    origin,
    observedAt: time,
    validFrom: time,
    recordedAt: time,
    claims: listOf(claim, LIMITS.claims).default([]),
    cites: listOf(id, LIMITS.cites).default([]),
    /** Inferred citations: the memories that this memory was found to repeat. */
    repeats: listOf(id, LIMITS.cites).optional(),
    form: form.optional(),
    sightings,
    marks,
  })

// Fails to compile if a field of a memory is missing from the export.
memory.shape satisfies Record<OwnField, unknown>

export const exportRecord = z.discriminatedUnion('type', [header, key, erased, memory, end])

/** One line of an export: its header, a key's definition, the trace of an erasure, a memory, or its end. */
export type ExportRecord = z.input<typeof exportRecord>

/** A validated record. */
export type Checked<Type> = Extract<z.output<typeof exportRecord>, { type: Type }>
