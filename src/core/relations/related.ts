import * as z from 'zod'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { RELATION_TYPES, relation } from '../../model/marks/relation.ts'
import { momentFields } from '../../model/time.ts'
import { countUpTo } from '../../model/validation.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { relative, relativesOf } from '../lookup/relatives.ts'
import { walk } from './walk.ts'

const TOKENS_SHOWN = 100

const input = z.strictObject({
  id: memoryId,
  /** How many relations away. Default 2, at most 5. */
  depth: countUpTo(LIMITS.relationDepth).default(2),
  /** Only relations of these types. Default: all. */
  types: z.array(z.enum(RELATION_TYPES)).optional(),
  /** `out` follows what the memory depends on, supports and so on; `in` goes the other way. */
  direction: z.enum(['out', 'in', 'both']).default('both'),
  /** Default 50, at most 200. */
  limit: countUpTo(LIMITS.recallItems).default(50),
  ...momentFields,
})
export type RelatedOptions = Omit<z.input<typeof input>, 'id'>

const output = z.object({
  /** Nearest first, with the start of each text. */
  items: z.array(relative.extend({ depth: z.int() })),
  relations: z.array(relation),
  /** Whether the limit ended the walk. */
  truncated: z.boolean(),
})
export type Related = z.output<typeof output>

export const related = operation({
  name: 'related',
  summary: 'Follow relations from a memory',
  args: ['id', '...'],
  permission: 'read',
  input,
  output,
  names: ({ id }) => [id],
  run: ({ id, ...route }, call) =>
    call.readAt(route, async (tables, moment) => {
      expectLive(await lookUp(call, tables, [id]), id, moment.knownAt)
      const { memories, ...rest } = await walk(call, tables, id, { ...route, moment })
      const shown = await relativesOf(call, tables, memories, { moment, tokens: TOKENS_SHOWN })
      call.record({ memories: shown.map((other) => other.id) })
      return {
        items: shown.map((one, at) => ({ ...one, depth: memories[at]?.depth ?? 0 })),
        ...rest,
      }
    }),
})
