import { digestOf } from '../../../model/audit/event.ts'
import { idsOf } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { inWords, type Rule, type RuleOf } from '../../../model/rules/rule.ts'
import type { Rulebook } from '../../../model/rules/rulebook.ts'
import { isWholeTenant, isWithin, scopeKey } from '../../../model/scope.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'

/** Whether the caller may see the rule and end it. */
export function isKeptBy({ caller }: Call, { keeper }: Rule): boolean {
  return isWithin(keeper, caller.scope)
}

/** Finds a rule by name among those made from exactly the caller's scope, or by id among all that the caller manages. */
export function ruleNamed<Type extends Rule['type']>(
  call: Call,
  type: Type,
  name: string,
): RuleOf<Type> | undefined {
  const own = scopeKey(call.caller.scope)
  return call.access.rulebook
    .of(type)
    .find(
      (rule: Rule) =>
        (rule.name === name && scopeKey(rule.keeper) === own) ||
        (rule.id === name && isKeptBy(call, rule)),
    )
}

/** Adds and ends rules, and records the change so that a restored store can replay it. Call it once per commit. */
export async function amend(
  call: Call,
  { state, rules }: Tables,
  { made, ended }: { made?: Rule; ended: readonly Rule[] },
): Promise<void> {
  if (!made && ended.length === 0) return
  const revision = ++state.lastRule
  const ids = idsOf(ended)
  await rules.remove(ids)
  call.record({ ledger: true, ended: ids.length > 0 ? ids : undefined })
  if (!made) return
  if (ended.length === 0) expectRoom(call.access.rulebook, made)
  await rules.insert(revision, made)
  const keepsRule = { id: made.id, sealed: call.keys.encrypt(JSON.stringify(made)) }
  call.record({ rule: digestOf(keepsRule) }, { keepsRule })
}

function expectRoom({ rules }: Rulebook, made: Rule): void {
  const neighbours = rules.filter(({ keeper }) => scopeKey(keeper) === scopeKey(made.keeper))
  const isScopeFull = !isWholeTenant(made.keeper) && neighbours.length >= LIMITS.rulesOfScope
  if (rules.length < LIMITS.rules && !isScopeFull) return
  const limit = `a tenant has at most ${LIMITS.rules} rules, and ${LIMITS.rulesOfScope} from one narrower scope`
  const cause = `There is no room for ${inWords(made)}: ${limit}.`
  throw new AsknownError('TOO_LARGE', `${cause} End some rules, or combine them.`)
}
