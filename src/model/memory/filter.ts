import * as z from 'zod'
import { label } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { ORIGINS } from '../origin.ts'
import { time } from '../time.ts'
import { filled, identifier, listOf, prose } from '../validation.ts'
import { KINDS } from './memory.ts'
import { metadata, tags } from './memory-input.ts'

export const source = filled(prose(LIMITS.valueBytes))

export const filter = z.strictObject({
  /** Any of these. */
  kinds: z.array(z.enum(KINDS)).optional(),
  /** All of these. */
  tags: tags.optional(),
  /** All of these fields must be equal. */
  metadata: metadata.optional(),
  /** Observed at or after. */
  since: time.optional(),
  /** Observed before. */
  until: time.optional(),
  /** Written by this actor. */
  actor: identifier.optional(),
  origin: z.enum(ORIGINS).optional(),
  thread: label.optional(),
  /** With this `ref`, or a part of it: `chats.zip` also matches `chats.zip#12`. */
  ref: source.optional(),
  /** With none of these refs, such as the files that a host has given its model already. */
  exceptRefs: listOf(source, LIMITS.tags).optional(),
})

/** The filters of `recall` and `list`. An empty list filters nothing out. */
export type Filter = z.output<typeof filter>
