import type { Rule, RuleOf } from './rule.ts'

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

  /** Whether the rule lists this memory by its id. */
  lists(rule: Rule, id: string | undefined): boolean {
    return id !== undefined && (this.#named.get(rule.id)?.has(id) ?? false)
  }
}
