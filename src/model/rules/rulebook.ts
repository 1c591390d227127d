import type { Rule, RuleOf } from './rule.ts'
import { covers, type Target } from './selector.ts'

/** All the rules of one tenant, as of one revision. */
export class Rulebook {
  /** Each change to a tenant's rules takes the next number. */
  readonly revision: number
  /** Oldest first. */
  readonly rules: readonly Rule[]
  readonly #named: ReadonlyMap<string, ReadonlySet<string>>

  constructor(revision: number, rules: readonly Rule[]) {
    this.revision = revision
    this.rules = rules
    this.#named = new Map(
      rules.flatMap((rule) => ('ids' in rule && rule.ids ? [[rule.id, new Set(rule.ids)]] : [])),
    )
  }

  of<Type extends Rule['type']>(type: Type): RuleOf<Type>[] {
    return this.rules.filter((rule): rule is RuleOf<Type> => rule.type === type)
  }

  /** A restriction's ids add to what it covers, and a legal hold's narrow that. */
  applies(rule: Rule, memory: Target): boolean {
    const isListed = this.#named.get(rule.id)?.has(memory.id ?? '')
    if (rule.type === 'restriction') return isListed || covers(rule, memory)
    return (isListed ?? true) && covers(rule, memory)
  }
}
