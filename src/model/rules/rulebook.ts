import { sourceOf } from '../memory/memory.ts'
import type { Rule, RuleOf } from './rule.ts'
import { covers, type RuleTarget } from './selector.ts'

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

  /** A quote repeats its turn. So a rule against the turn also applies to the quote, and a grant must cover both. */
  applies(rule: Rule, memory: RuleTarget): boolean {
    const source = sourceOf(memory)
    if (!source) return this.#picks(rule, memory)
    const [own, ofTurn] = [memory, { ...memory, ...source }].map((one) => this.#picks(rule, one))
    return Boolean(
      rule.type === 'access' && rule.effect === 'allow' ? own && ofTurn : own || ofTurn,
    )
  }

  /** A restriction's `ids` extend its coverage, whereas a legal hold's `ids` narrow it. */
  #picks(rule: Rule, memory: RuleTarget): boolean {
    const isListed = this.#named.get(rule.id)?.has(memory.id ?? '')
    if (rule.type === 'restriction') return isListed || covers(rule, memory)
    return (isListed ?? true) && covers(rule, memory)
  }
}
