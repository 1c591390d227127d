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
  /** The caller's own score. It is stored and returned, and has no other effect. */
  confidence: z.number().optional(),
  tags: tags.default([]),
  /** The caller's own fields: returned and filterable. Only `file` is searched, and shown in a bundle with `page`. */
  metadata: metadata.default({}),
  /** Only owners can read a private memory. Default: false, or the replaced memory's value. */
  private: z.boolean().optional(),
  /** Default: `user` for an owner, `agent` for an agent. Never stronger than the origin of a cited memory. */
  origin: z.enum(ORIGINS).optional(),
  /** Fields of the handle's scope to drop, so that more readers see it. */
  across: listOf(scopeField, SCOPE_FIELDS.length).default([]),
  speaker: label.optional(),
  /** The conversation. Its turns keep the order in which they were saved. */
  thread: label.optional(),
  /** When it was said. Default: now. */
  observedAt: time.optional(),
  /** Minutes east of UTC where it was said, which determine its date. Default: the offset in `observedAt`. */
  utcOffset: utcOffset.optional(),
  /** Default: `observedAt`. */
  validFrom: time.optional(),
  /** Default: open-ended. */
  validUntil: time.optional(),
  /** Structured statements about keys, which `fact` resolves. */
  claims: listOf(claimInput, LIMITS.claims).default([]),
  /** The id of a memory that stopped being true. That memory and its claims end where this memory begins. */
  replaces: memoryId.optional(),
  /** The memories that it was derived from. Erasing any of them erases this memory too. */
  cites: listOf(memoryId, LIMITS.cites).default([]),
  /** Files, or `file#symbol`, that it depends on. It is stale while any of them differs in the reader's checkout. */
  anchors: anchors.default([]),
  /** Sends the memory to review. A proposal that a reviewer has already rejected is refused. */
  propose: z.boolean().optional(),
  /** The caller's label, such as a URL or a message id: returned, never searched. */
  ref: prose(LIMITS.valueBytes).optional(),
  /** Makes a retry safe: the same key and input return the first result. */
  idempotencyKey: identifier.optional(),
})

/** Like `memoryInput`, but without defaults for the fields that a replacement inherits from the old memory. */
export const statedInput = memoryInput.extend({
  /** Default: `note`, or the replaced memory's kind. */
  kind: z.enum(KINDS).optional(),
  /** Default: 3, or the replaced memory's importance. */
  importance: importance.optional(),
  /** Default: none, or the replaced memory's tags. */
  tags: tags.optional(),
  /** Fields of the handle's scope to drop. Without it, a replacement has the old memory's scope. */
  across: listOf(scopeField, SCOPE_FIELDS.length).optional(),
})
export type MemoryInput = z.input<typeof statedInput>

/** A validated `MemoryInput` with its defaults, plus fields that only an operation can set. */
export interface Draft extends z.output<typeof memoryInput> {
  form?: Form | undefined
  /** These override the caller's scope: the memory's own scope, and the scope that it is written from. */
  scope?: LocalScope
  writtenFrom?: LocalScope | undefined
  /** The fields inherited from the replaced memory. They are ignored when detecting a retry. */
  inherited?: Partial<Pick<Draft, 'kind' | 'importance' | 'tags' | 'scope' | 'claims'>>
  /** Set on a turn saved by `capture`: who said it. */
  capturedFrom?: 'user' | 'other' | 'assistant' | 'tool'
  /** The inferred citations carried over from the memory that it corrects or moves. */
  repeats?: readonly string[] | undefined
  /** Set on a call's last reply: the fingerprints of the tool results that preceded it. */
  fingerprints?: readonly string[]
  /** Its claims wait for review. */
  isInferred?: boolean
  /** The commit number to use for ordering its claims among claims that start at the same instant. */
  commit?: number
}

/** Accepts a plain string as shorthand for `{ text }`. */
export function textOr<Input extends z.ZodType>(
  input: Input,
): z.ZodType<z.output<Input>, string | z.input<Input>> {
  return z.preprocess(
    (value: string | z.input<Input>) => (typeof value === 'string' ? { text: value } : value),
    keepingOffsetOf('observedAt', input),
  )
}
