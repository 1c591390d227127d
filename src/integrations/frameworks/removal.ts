import * as z from 'zod'
import type { Handle } from '../../core/handle/handle.ts'
import { chunks, idsOf } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Item } from '../../model/standing/item.ts'
import { validate } from '../../model/validation.ts'

const options = z.object({
  /**
   * What the framework's "delete" does. `retract`, the default, keeps the history. `erase` destroys
   * it, and needs an owner's handle.
   */
  onDelete: z.enum(['retract', 'erase']).default('retract'),
})
export type RemovalOptions = z.input<typeof options>
export type Removal = z.output<typeof options>['onDelete']

export function removalIn(given: RemovalOptions): Removal {
  return validate(options, given).onDelete
}

/** Erases without blocking the text, since a framework expects that a deleted value can be written again. */
export async function remove(memory: Handle, items: readonly Item[], how: Removal): Promise<void> {
  if (how === 'erase') {
    const ids = idsOf(items)
    for (const some of chunks(ids, LIMITS.batch)) await memory.forget({ ids: some, block: false })
  } else {
    for (const { id, standing } of items) if (standing !== 'retracted') await memory.retract(id)
  }
}
