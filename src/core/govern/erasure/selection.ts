import * as z from 'zod'
import { AsknownError } from '../../../model/errors.ts'
import type { Caller } from '../../../model/identity.ts'
import { memoryId } from '../../../model/ids.ts'
import { LIMITS } from '../../../model/limits.ts'
import { type LocalScope, type Scope, scope } from '../../../model/scope.ts'
import { listOf } from '../../../model/validation.ts'

/** Some memories by id, or all those within a scope. */
export const selection = z
  .strictObject({
    ids: listOf(memoryId, LIMITS.batch).optional(),
    /** At least one field. It can only narrow the handle's scope. */
    scope: scope
      .refine((given) => Object.keys(given).length > 0, 'must set at least one field, such as user')
      .optional(),
  })
  .refine(({ ids, scope }) => !ids !== !scope, 'give either ids or scope, and not both')

export type Selection = z.input<typeof selection>

/** The caller's scope, narrowed by the given one. */
export function narrow(caller: Caller, given: Scope, name = 'scope'): LocalScope {
  const own: Scope = { tenant: caller.tenant, ...caller.scope }
  const fields = Object.keys(given) as (keyof Scope)[]
  const foreign = fields.find((field) => own[field] !== undefined && own[field] !== given[field])
  if (foreign) {
    const cause = `${name}.${foreign}: it differs from the caller's own.`
    throw new AsknownError('FORBIDDEN', `${cause} Use a handle whose scope includes it.`)
  }
  const { tenant: _, ...narrowed } = { ...own, ...given }
  return narrowed
}
