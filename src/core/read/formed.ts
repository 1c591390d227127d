import type { Form, Memory } from '../../model/memory/memory.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Assessment } from '../../model/standing/assessment.ts'
import { type Instant, momentAt } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { admitted } from '../lookup/admitted.ts'
import { shelvesOf } from '../lookup/lookup.ts'
import { assess } from '../lookup/standing-inputs.ts'
import { withinPageBytes } from './list.ts'

export interface FormedRequest {
  form: Form['type']
  /** Matches the memories' `metadata.name`. */
  name?: string | undefined
  clearance: Clearance
  knownAt: Instant
  limit: number
  before?: number | undefined
}

export interface FormedPage {
  /** Newest first, whatever their standing. */
  memories: Memory[]
  assessment: Assessment
  /** Where the next page begins, if there is one. */
  next: number | undefined
}

/**
 * A page of the memories of one form, such as templates. A form is a field that no input can set. Derived knowledge is
 * stored as such memories, so that scope, history, undo, export, backup and erasure have one implementation. They
 * describe the store and not the world, so both clocks are `knownAt`.
 */
export async function formedPage(
  call: Call,
  tables: Tables,
  { form, name, clearance, knownAt, limit, before }: FormedRequest,
): Promise<FormedPage> {
  const shelves = (await shelvesOf(tables, clearance)).map(({ id }) => id)
  const filter = name === undefined ? {} : { metadata: { name } }
  const found = await tables.memories.page({
    shelves,
    form,
    filter,
    knownAt,
    before,
    limit: limit + 1,
  })
  const seqs = withinPageBytes(found.slice(0, limit))
  const memories = await admitted(
    tables,
    clearance,
    (await tables.memories.bySeqs(seqs)).map(({ memory }) => memory),
  )
  return {
    memories,
    assessment: await assess(call, tables, memories, momentAt(knownAt, call.present)),
    next: found.length > seqs.length ? seqs.at(-1) : undefined,
  }
}

export function nameOf({ metadata }: Pick<Memory, 'metadata'>): string {
  return String(metadata.name ?? '')
}

/** The version of a template or a procedure. */
export function versionOf({ form }: Memory): number {
  return form && 'version' in form ? form.version : 0
}
