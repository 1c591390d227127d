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
  /** Words of a turn, with the claims that an extractor found in them. The rest is the turn's. */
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
  /** An owner's word on an inferred pattern. */
  z.strictObject({ type: z.literal('verdict'), accepted: z.boolean() }),
  z.strictObject({ type: z.literal('episode') }),
  z.strictObject({ type: z.literal('procedure'), version: z.int().positive() }),
])

/**
 * What a memory is for, if an operation other than `remember` made it. As a memory it has scope,
 * history, export and erasure like any other. No input sets a form, and none holds text.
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

/** A memory as the store holds it. It is never edited. */
export interface Memory {
  id: string
  /** Its place in the order of its tenant's memories, from 1. */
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
  /** The scope of its writer, if that was another. */
  writtenFrom?: LocalScope
  /** The tags of its duplicates, which count as its own. */
  addedTags?: AddedTags[]
}

/** The tags of one duplicate, and the known times between which that was one. */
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

/** Whether one actor wrote both from one scope. Another session of it is no other writer. */
export function hasSameWriter(a: Authorship, b: Authorship): boolean {
  const placeOf = ({ scope, writtenFrom = scope }: Authorship): string =>
    scopeKey(widen(writtenFrom, ['session']))
  return a.actor === b.actor && placeOf(a) === placeOf(b)
}

/** What decides a memory's standing and who may see it. It is small, whatever the text. */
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

/** A framework's verbatim history is dated so that it never holds. Its turns stand for it. */
export function isHistory({ validUntil = Infinity }: { validUntil?: number | undefined }): boolean {
  return validUntil === 1
}
