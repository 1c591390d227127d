import * as z from 'zod'
import { unique } from './collections.ts'
import { wellFormedId } from './ids.ts'
import type { Scalar } from './json.ts'
import { ORIGINS, type Origin } from './origin.ts'
import { type LocalScope, scope, scopeKey, widen } from './scope.ts'
import { reason, STANDINGS, type Status } from './standing/standing.ts'
import { TEMPERATURES, temperatureOf } from './temperature.ts'
import { type Instant, isoTime, type Moment, toIso } from './time.ts'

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

export const item = z.object({
  id: z.string(),
  text: z.string(),
  kind: z.enum(KINDS),
  standing: z.enum(STANDINGS),
  /** Why it is not `current`. */
  reason: reason.optional(),
  /** Who wrote it. */
  actor: z.string(),
  /** Whose word it is. */
  origin: z.enum(ORIGINS),
  scope,
  private: z.boolean(),
  importance,
  confidence: z.number().optional(),
  tags: z.array(z.string()),
  metadata: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
  speaker: z.string().optional(),
  thread: z.string().optional(),
  ref: z.string().optional(),
  /** The files, or `file#symbol`, that it depends on, as they were named when it was saved. */
  anchors: z.array(z.string()),
  /** Set if extraction, a page, a persona or an episode made it. */
  form: z.enum(form.options.map(({ shape }) => shape.type.value)).optional(),
  /** For a `quote`, the id of its turn. */
  source: z.string().optional(),
  /** By its age, kind and importance. */
  temperature: z.enum(TEMPERATURES),
  /** When it was said. */
  observedAt: isoTime,
  /** When it began to be true. */
  validFrom: isoTime,
  /** When it stopped being true. */
  validUntil: isoTime.optional(),
  /** When the store learned it. */
  recordedAt: isoTime,
})

/** A memory as callers get it. */
export type Item = z.output<typeof item>

export function toItem(memory: Memory, tenant: string, status: Status, moment: Moment): Item {
  const { seq, claimCount, writtenFrom, addedTags, validUntil, form, ...fields } = memory
  return {
    ...fields,
    tags: tagsOf(memory, moment.knownAt),
    ...(form && { form: form.type }),
    ...(form?.type === 'quote' && { source: form.source.id }),
    scope: { tenant, ...memory.scope },
    ...status,
    temperature: temperatureOf(memory, moment.clock),
    observedAt: toIso(memory.observedAt),
    validFrom: toIso(memory.validFrom),
    ...(validUntil !== undefined && { validUntil: toIso(validUntil) }),
    recordedAt: toIso(memory.recordedAt),
  }
}
