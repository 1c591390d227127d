import * as z from 'zod'
import { anchors } from '../anchors/anchor.ts'
import { claimInput } from '../facts/claim.ts'
import { memoryId } from '../ids.ts'
import { fieldsOf, label, scalar } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { ORIGINS } from '../origin.ts'
import { type LocalScope, SCOPE_FIELDS, scopeField } from '../scope.ts'
import { time } from '../time.ts'
import { filled, identifier, listOf, prose } from '../validation.ts'
import { keepingOffsetOf, utcOffset } from '../zone.ts'
import { DEFAULT_IMPORTANCE, type Form, importance, KINDS } from './memory.ts'

export const tags = listOf(label, LIMITS.tags)

export const metadata = fieldsOf(scalar)

export const memoryInput = z.strictObject({
  text: filled(prose(LIMITS.textBytes)),
  kind: z.enum(KINDS).default('note'),
  importance: importance.default(DEFAULT_IMPORTANCE),
  /** The caller's own score. It is returned, and decides nothing. */
  confidence: z.number().optional(),
  tags: tags.default([]),
  /** The caller's own fields: returned and filterable. Only `file` is searched, and shown in a bundle with `page`. */
  metadata: metadata.default({}),
  /** Only owners can read a private memory. Default: false, or that of what it replaces. */
  private: z.boolean().optional(),
  /** Default: `user` for an owner, `agent` for an agent. Never above that of what it cites. */
  origin: z.enum(ORIGINS).optional(),
  /** Fields of the handle's scope to drop, so that more readers see it. */
  across: listOf(scopeField, SCOPE_FIELDS.length).default([]),
  speaker: label.optional(),
  /** The conversation. Its turns keep the order in which they were saved. */
  thread: label.optional(),
  /** When it was said. Default: now. */
  observedAt: time.optional(),
  /** Minutes east of UTC where it was said, which decide its day. Default: those that `observedAt` is spelled with. */
  utcOffset: utcOffset.optional(),
  /** Default: `observedAt`. */
  validFrom: time.optional(),
  /** Default: open-ended. */
  validUntil: time.optional(),
  /** What it says about some keys, for `fact` to add up. */
  claims: listOf(claimInput, LIMITS.claims).default([]),
  /** The world changed: that memory and its claims end where this one begins. */
  replaces: memoryId.optional(),
  /** The memories it was derived from. It is erased with any of them. */
  cites: listOf(memoryId, LIMITS.cites).default([]),
  /** Files, or `file#symbol`, that it depends on. It is stale while one differs in the reader's checkout. */
  anchors: anchors.default([]),
  /** It waits for review. One that a reviewer has declined is refused. */
  propose: z.boolean().optional(),
  /** The caller's label, such as a URL or a message id: returned, never searched. */
  ref: prose(LIMITS.valueBytes).optional(),
  /** Makes a retry safe: the same key and input give the first result. */
  idempotencyKey: identifier.optional(),
})

/** As `memoryInput`, with no default for what a replacement takes from the memory that it replaces. */
export const statedInput = memoryInput.extend({
  /** Default: `note`, or that of what it replaces. */
  kind: z.enum(KINDS).optional(),
  /** Default: 3, or that of what it replaces. */
  importance: importance.optional(),
  /** Default: none, or those of what it replaces. */
  tags: tags.optional(),
  /** Fields of the handle's scope to drop. Without it, a replacement has the old memory's scope. */
  across: listOf(scopeField, SCOPE_FIELDS.length).optional(),
})
export type MemoryInput = z.input<typeof statedInput>

/** A `MemoryInput` that has been checked, with its defaults, and what only an operation can add. */
export interface Draft extends z.output<typeof memoryInput> {
  form?: Form | undefined
  /** In place of the caller's scope: where it goes, and where it comes from. */
  scope?: LocalScope
  writtenFrom?: LocalScope | undefined
  /** What it takes from the memory that it replaces. That is no part of what makes a write a retry. */
  inherited?: Partial<Pick<Draft, 'kind' | 'importance' | 'tags' | 'scope' | 'claims'>>
  /** It is a turn that `capture` passes on, and this is who said it. */
  capturedFrom?: 'user' | 'other' | 'assistant' | 'tool'
  /** The inferred citations that it keeps of the memory that it corrects or moves. */
  repeats?: readonly string[] | undefined
  /** On a call's last reply: the fingerprints of the results of tools that came before it. */
  fingerprints?: readonly string[]
  /** Its claims wait for review. */
  isInferred?: boolean
  /** Its claims take the place of this commit among those of their instant. */
  commit?: number
}

/** Lets a bare text stand for an input that has nothing else. */
export function textOr<Input extends z.ZodType>(
  input: Input,
): z.ZodType<z.output<Input>, string | z.input<Input>> {
  return z.preprocess(
    (value: string | z.input<Input>) => (typeof value === 'string' ? { text: value } : value),
    keepingOffsetOf('observedAt', input),
  )
}
