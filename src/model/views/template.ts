import * as z from 'zod'
import { idsOf } from '../collections.ts'
import { label } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { filter } from '../memory/filter.ts'
import { countUpTo, filled, listOf, prose } from '../validation.ts'

const query = filled(prose(LIMITS.valueBytes))

const shared = {
  /** Identifies the block across all versions of the page. */
  id: label,
  /** Default: its id. */
  title: label.optional(),
}

const memories = {
  ...shared,
  ...filter.omit({ since: true, until: true, exceptRefs: true }).shape,
  /** Only memories observed in this many days before `validAt`. */
  days: countUpTo(36_500).optional(),
  limit: countUpTo(LIMITS.recallItems).default(5),
}

const subject = label.optional()

const blockTemplate = z.discriminatedUnion(
  'type',
  [
    z.strictObject({ ...memories, type: z.literal('recall'), query }),
    z.strictObject({ ...memories, type: z.literal('list') }),
    z.strictObject({
      ...shared,
      type: z.literal('facts'),
      keys: listOf(label, LIMITS.claims),
      subject,
    }),
    z.strictObject({ ...shared, type: z.literal('profile'), facet: label.optional(), subject }),
    z.strictObject({ ...shared, type: z.literal('persona'), subject }),
    z.strictObject({
      ...shared,
      type: z.literal('topics'),
      query: query.optional(),
      limit: memories.limit,
    }),
    z.strictObject({ ...shared, type: z.literal('page'), name: label }),
  ],
  { error: 'must be recall, list, facts, profile, persona, topics or page' },
)
export type BlockTemplate = z.output<typeof blockTemplate>

export const template = z.strictObject({
  /** Default: the page's name. */
  title: label.optional(),
  blocks: listOf(blockTemplate, LIMITS.blocks)
    .refine(({ length }) => length > 0, 'must have at least one block')
    .refine(
      (blocks) => new Set(idsOf(blocks)).size === blocks.length,
      'must each have an id of their own',
    ),
})

/** What a page is made of. */
export type PageTemplate = z.input<typeof template>
export type Template = z.output<typeof template>
