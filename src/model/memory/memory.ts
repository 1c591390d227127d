import * as z from 'zod'
import { unique } from '../collections.ts'
import { wellFormedId } from '../ids.ts'
import type { Scalar } from '../json.ts'
import { ORIGINS, type Origin } from '../origin.ts'
import { type LocalScope, scopeKey, widen } from '../scope.ts'
import type { Instant } from '../time.ts'
import { TOPICS } from './topics.ts'

export const KINDS = [
  'note',
  'preference',
  'decision',
  'architecture',
  'constraint',
  'gotcha',
  'pattern',
  'workflow',
  'procedure',
  'goal',
  'progress',
  'event',
  'opinion',
  'turn',
  'document',
] as const
export type Kind = (typeof KINDS)[number]

export const importance = z.literal([1, 2, 3, 4, 5])
export type Importance = z.output<typeof importance>
export const DEFAULT_IMPORTANCE = 3

export const form = z.discriminatedUnion('type', [
  /** A passage of a turn, with the claims that an extractor found in it. Its other fields come from the turn. */
  z.strictObject({
    type: z.literal('quote'),
    source: z.strictObject({
      id: wellFormedId,
      kind: z.enum(KINDS),
      origin: z.enum(ORIGINS),
    }),
    /** Set on a lasting statement, which makes no claim. `lasting` is the classifier's estimate, in percent. */
    statement: z.strictObject({ topic: z.enum(TOPICS), lasting: z.int() }).exactOptional(),
  }),
  z.strictObject({ type: z.literal('template'), version: z.int().positive() }),
  /** An owner's verdict on an inferred pattern. */
  z.strictObject({ type: z.literal('verdict'), accepted: z.boolean() }),
  z.strictObject({ type: z.literal('episode') }),
  z.strictObject({ type: z.literal('procedure'), version: z.int().positive() }),
])

/**
 * The role of a memory that an operation other than `remember` created. Derived knowledge is stored as ordinary
 * memories, so that scope, history, undo, export, backup and erasure have one implementation. No input can set a form,
 * and a form contains no text.
 */
export type Form = z.output<typeof form>

/** The turn that a memory quotes. */
export function sourceOf({ form }: { form?: Form | undefined }): Source | undefined {
  return form?.type === 'quote' ? form.source : undefined
}

export function statementOf({
  form,
}: {
  form?: Form | undefined
}): Extract<Form, { type: 'quote' }>['statement'] {
  return form?.type === 'quote' ? form.statement : undefined
}

type Source = Extract<Form, { type: 'quote' }>['source']

/** A stored memory. It is never edited. */
export interface Memory {
  id: string
  /** Its sequence number among the tenant's memories, from 1. */
  seq: number
  scope: LocalScope
  private: boolean
  text: string
  kind: Kind
  importance: Importance
  confidence?: number
  tags: string[]
  metadata: Record<string, Scalar>
  actor: string
  origin: Origin
  speaker?: string
  thread?: string
  ref?: string
  anchors: string[]
  observedAt: Instant
  /** The minutes east of UTC that `observedAt` was given with. */
  utcOffset?: number
  validFrom: Instant
  validUntil?: Instant
  recordedAt: Instant
  /** How many claims it makes. */
  claimCount: number
  form?: Form
  /** The writer's scope, if it differs from `scope`. */
  writtenFrom?: LocalScope
  /** The tags of its duplicates, which count as its own. */
  addedTags?: AddedTags[]
}

/** The tags of one duplicate, and the interval of known time in which it was a duplicate. */
export type AddedTags = [tags: string[], from: Instant, until: Instant | null]

/** A memory's own tags and those of its duplicates. Default: as they are now. */
export function tagsOf(
  { tags, addedTags }: Pick<Memory, 'tags' | 'addedTags'>,
  knownAt = Number.MAX_SAFE_INTEGER,
): string[] {
  if (!addedTags) return tags
  const added = addedTags
    .filter(([, from, until]) => from <= knownAt && knownAt < (until ?? Infinity))
    .sort(([, a], [, b]) => a - b)
  return unique([...tags, ...added.flatMap(([some]) => some)])
}

type Authorship = Pick<Memory, 'actor' | 'scope' | 'writtenFrom'>

/** Whether the same actor wrote both memories from the same scope, ignoring the session. */
export function hasSameWriter(a: Authorship, b: Authorship): boolean {
  const placeOf = ({ scope, writtenFrom = scope }: Authorship): string =>
    scopeKey(widen(writtenFrom, ['session']))
  return a.actor === b.actor && placeOf(a) === placeOf(b)
}

/** The fields that decide a memory's standing and who may see it. They are small, however long the text is. */
export type Outline = Pick<
  Memory,
  | 'id'
  | 'seq'
  | 'scope'
  | 'private'
  | 'kind'
  | 'tags'
  | 'anchors'
  | 'actor'
  | 'origin'
  | 'validFrom'
  | 'validUntil'
  | 'recordedAt'
  | 'claimCount'
  | 'form'
  | 'writtenFrom'
  | 'addedTags'
>

/**
 * Whether a memory is a framework's verbatim chat history. Such a memory is saved as already expired, so that recalls
 * return the captured turns instead.
 */
export function isHistory({ validUntil = Infinity }: { validUntil?: number | undefined }): boolean {
  return validUntil === 1
}
