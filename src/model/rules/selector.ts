import * as z from 'zod'
import { label } from '../json.ts'
import { LIMITS } from '../limits.ts'
import { KINDS, type Outline, tagsOf } from '../memory/memory.ts'
import { ORIGINS } from '../origin.ts'
import { isWithin, type LocalScope } from '../scope.ts'
import { listOf } from '../validation.ts'

/** An empty list could mean all or none, so a rule cannot have one. */
export function someOf<Item extends z.ZodType>(
  item: Item,
  most: number = LIMITS.tags,
): z.ZodType<z.output<Item>[], readonly z.input<Item>[]> {
  return listOf(item, most).refine(({ length }) => length > 0, 'must not be empty; leave it out')
}

export const selector = z.strictObject({
  /** Any of these. */
  kinds: someOf(z.enum(KINDS)).optional(),
  /** Any of these. */
  tags: someOf(label).optional(),
  /** Any of these. */
  origins: someOf(z.enum(ORIGINS)).optional(),
  private: z.boolean().optional(),
})

/** Memories that pass every test that is given. */
export type Selector = z.output<typeof selector>

/** The fields that decide who can read a memory. They are the same for a whole shelf. */
export type Readers = Pick<Outline, 'scope' | 'private'>

/** The fields of a memory that rules can test. A memory that is not saved yet has no id. */
export type RuleTarget = Readers &
  Pick<Outline, 'kind' | 'tags' | 'addedTags' | 'origin' | 'form' | 'writtenFrom'> & { id?: string }

/** The memories of a scope, and of those within it, that a selector picks. */
export interface Coverage {
  scope: LocalScope
  memories: Selector
}

export function covers(coverage: Coverage, memory: RuleTarget): boolean {
  const { kinds, tags, origins } = coverage.memories
  return (
    bearsOn(coverage, memory) &&
    (kinds?.includes(memory.kind) ?? true) &&
    (origins?.includes(memory.origin) ?? true) &&
    (tags?.some((tag) => tagsOf(memory).includes(tag)) ?? true)
  )
}

/** Whether the coverage could include a memory on this shelf. */
export function bearsOn({ scope, memories }: Coverage, shelf: Readers): boolean {
  return isWithin(shelf.scope, scope) && (memories.private ?? shelf.private) === shelf.private
}

/** Whether the selector matches either all of a shelf or none of it. */
export function isBroad({ kinds, tags, origins }: Selector): boolean {
  return !kinds && !tags && !origins
}

/** Which of a shelf's memories may be read. */
export interface ShelfFilter {
  /** If present, a memory must match one of these selectors. */
  only?: Selector[]
  without: Selector[]
}
