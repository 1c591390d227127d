import { AsknownError } from '../errors.ts'
import { type Caller, reachOf } from '../identity.ts'
import { isCompatible, isWithin, type Reach } from '../scope.ts'
import type { Instant } from '../time.ts'
import { Clearance } from './clearance.ts'
import {
  type Action,
  type Callers,
  inWords,
  isInForce,
  type Rule,
  type StoredAccessRule,
} from './rule.ts'
import type { Rulebook } from './rulebook.ts'
import type { RuleTarget } from './selector.ts'

/**
 * What a tenant's rules mean for one caller, now. A rule that forbids wins over every role and grant. Rules have no
 * history, so the current rules also apply to reads of the past.
 */
export class Access {
  readonly caller: Caller
  readonly rulebook: Rulebook
  readonly #rules: readonly Rule[]

  constructor(caller: Caller, rulebook: Rulebook, now: Instant) {
    this.caller = caller
    this.rulebook = rulebook
    this.#rules = rulebook.rules.filter(
      (rule) => isInForce(rule, now) && (rule.type !== 'access' || addresses(rule, caller)),
    )
  }

  /** The rules that may forbid an action. */
  objections(action: Action): Rule[] {
    return this.#rules.filter((rule) => {
      if (rule.type === 'access') return rule.effect === 'deny' && rule.actions.includes(action)
      if (rule.type === 'restriction') return action === 'read' || action === 'write'
      return rule.type === 'hold' && action === 'erase'
    })
  }

  /** The `objections` that are access rules. */
  denials(action: Action): Rule[] {
    return this.objections(action).filter(({ type }) => type === 'access')
  }

  grants(action: Action): StoredAccessRule[] {
    return this.#rules.filter(
      (rule): rule is StoredAccessRule =>
        rule.type === 'access' && rule.effect === 'allow' && rule.actions.includes(action),
    )
  }

  /** The first of these rules that applies to the memory. */
  firstOn(rules: readonly Rule[], memory: RuleTarget): Rule | undefined {
    return rules.find((rule) => this.rulebook.applies(rule, memory))
  }

  /** The first rule that forbids the action. A writer cannot escape a rule on its own scope by writing to a wider scope. */
  objectionTo(action: Action, memory: RuleTarget): Rule | undefined {
    const rules = this.objections(action)
    const fromHere = action === 'write' && { ...memory, scope: this.caller.scope }
    return this.firstOn(rules, memory) ?? (fromHere ? this.firstOn(rules, fromHere) : undefined)
  }

  /** Whether a grant could let the caller do this to some memory. */
  hasGrant(action: Action): boolean {
    return this.grants(action).some(
      ({ scope, sharedWith }) => sharedWith || isCompatible(scope, this.caller.scope),
    )
  }

  /** What the caller may read in `reach`, and through sharing rules unless `shared` is false. Sharing is read-only. */
  clearance({ reach = reachOf(this.caller), shared = true }: ClearanceOptions = {}): Clearance {
    return new Clearance({
      reach,
      byRole: this.caller.permissions.includes('read'),
      grants: this.grants('read').filter(({ sharedWith }) => shared || !sharedWith),
      objections: this.objections('read'),
      rulebook: this.rulebook,
    })
  }

  /** Throws unless the caller's role or a rule allows this change to the memory, and no rule forbids it. */
  expect(action: Exclude<Action, 'read'>, memory: RuleTarget): void {
    const objection = this.objectionTo(action, memory)
    if (objection) throw forbiddenBy(objection, action, memory)
    if (this.caller.permissions.includes(action) || this.firstOn(this.grants(action), memory))
      return
    const cause = `No rule lets the role ${this.caller.role} ${action} ${subjectOf(memory)}.`
    throw new AsknownError('FORBIDDEN', `${cause} Ask an owner.`)
  }
}

export function forbiddenBy(rule: Rule, action: Action, memory: RuleTarget): AsknownError {
  const cause = `To ${action} ${subjectOf(memory)} is forbidden by ${inWords(rule)}.`
  return new AsknownError(
    'FORBIDDEN',
    `${cause} Nothing was changed. The owner who made that rule can end it.`,
  )
}

function subjectOf({ id }: RuleTarget): string {
  return id === undefined ? 'this memory' : `memory ${id}`
}

interface ClearanceOptions {
  reach?: Reach
  shared?: boolean
}

function addresses({ who, except, sharedWith = {} }: StoredAccessRule, caller: Caller): boolean {
  const isAmong = ({ actors, roles, purposes }: Callers): boolean =>
    (actors?.includes(caller.actor) ?? true) &&
    (roles?.includes(caller.role) ?? true) &&
    (purposes?.some((purpose) => purpose === caller.purpose) ?? true)
  return (
    isWithin(caller.scope, sharedWith) && (!who || isAmong(who)) && !(except && isAmong(except))
  )
}
