import { Rulebook } from '../../model/rules/rulebook.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Runtime } from './runtime.ts'

const NO_RULES = new Rulebook(0, [])

/**
 * The rules that apply to this transaction. They are cached by the tenant's rule revision, which every transaction
 * reads anyway. So a change applies at once in every process, and unchanged rules cost no query.
 */
export async function rulebookOf(
  { rulebooks }: Runtime,
  tenant: string,
  { state, rules }: Tables,
): Promise<Rulebook> {
  if (state.lastRule === 0) return NO_RULES
  const known = rulebooks.get(tenant)
  if (known?.revision === state.lastRule) return known
  const rulebook = new Rulebook(state.lastRule, await rules.all())
  rulebooks.set(tenant, rulebook)
  return rulebook
}
