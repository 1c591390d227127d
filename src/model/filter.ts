import * as z from 'zod'
import { label } from './json.ts'
import { KINDS } from './memory.ts'
import { metadata, tags } from './memory-input.ts'
import { ORIGINS } from './origin.ts'
import { time } from './time.ts'
import { identifier } from './validation.ts'

export const filter = z.strictObject({
  /** Any of these. */
  kinds: z.array(z.enum(KINDS)).optional(),
  /** All of these. */
  tags: tags.optional(),
  /** All equal. */
  metadata: metadata.optional(),
  /** Observed at or after. */
  since: time.optional(),
  /** Observed before. */
  until: time.optional(),
  /** Written by this actor. */
  actor: identifier.optional(),
  origin: z.enum(ORIGINS).optional(),
  thread: label.optional(),
})

/** What `recall` and `list` can be narrowed by. An empty list narrows nothing. */
export type Filter = z.output<typeof filter>
