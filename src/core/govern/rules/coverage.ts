import { idsOf } from '../../../model/collections.ts'
import type { Rule } from '../../../model/rules/rule.ts'
import { bearsOn } from '../../../model/rules/selector.ts'
import type { Instant } from '../../../model/time.ts'
import type { Age } from '../../../storage/memory/selections.ts'
import type { Tables } from '../../../storage/memory/tables.ts'

/** The ids of the memories that a rule covers, and that are at least as old as `age`. */
export async function pickedBy(
  rule: Rule,
  { shelves, selections }: Tables,
  age: Age,
): Promise<string[]> {
  const covered = (await shelves.within(rule.scope)).filter((shelf) => bearsOn(rule, shelf))
  return selections.olderThan(
    idsOf(covered),
    rule.memories,
    age,
    // A weaker writer's tag must not get a memory erased or archived.
    rule.type === 'retention' ? 'sameOrigin' : 'any',
  )
}

/** How many memories a rule covers now, however old they are. */
export async function countCovered(rule: Rule, tables: Tables, now: Instant): Promise<number> {
  const ids = await pickedBy(rule, tables, { recordedBy: now })
  const named = rule.type === 'hold' && rule.ids ? new Set(rule.ids) : undefined
  return ids.filter((id) => named?.has(id) ?? true).length
}
