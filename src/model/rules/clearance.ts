import { isCompatible, type LocalScope, type Reach, reaches } from '../scope.ts'
import type { Rule, StoredAccessRule } from './rule.ts'
import type { Rulebook } from './rulebook.ts'
import { bearsOn, isBroad, type Readers, type RuleTarget, type ShelfFilter } from './selector.ts'

interface Terms {
  reach: Reach
  /** Whether the caller's role reads what is in reach. If not, only a grant does. */
  byRole: boolean
  grants: readonly StoredAccessRule[]
  objections: readonly Rule[]
  rulebook: Rulebook
}

/** The memories that one request may read, one by one or by the shelf. */
export class Clearance {
  readonly reach: Reach
  readonly #terms: Terms

  constructor(terms: Terms) {
    const { reach, grants, objections } = terms
    const scopes = [reach.scope, ...sharedBy(grants)]
    const isNear = (rule: Rule): boolean =>
      scopes.some((scope) => isCompatible(scope, rule.scope)) ||
      (rule.type === 'restriction' && rule.ids.length > 0)
    this.reach = reach
    this.#terms = { ...terms, grants: grants.filter(isNear), objections: objections.filter(isNear) }
  }

  /** Whether no rule bears on it, so that it is just what the role reaches. */
  get isPlain(): boolean {
    const { byRole, grants, objections } = this.#terms
    return byRole && grants.length + objections.length === 0
  }

  /** The scopes whose memories are shared with the caller. */
  get shared(): LocalScope[] {
    return sharedBy(this.#terms.grants)
  }

  /** The memories that may lie on these shelves, and are left out whatever a shelfFilter says. */
  restrictedOn(shelves: ReadonlySet<number>): string[] {
    return this.#terms.objections.flatMap((rule) =>
      rule.type === 'restriction' && rule.shelves.some((id) => shelves.has(id)) ? rule.ids : [],
    )
  }

  /** The access rules that may deny it something, and so also what cites that. */
  get denials(): Rule[] {
    return this.#terms.objections.filter(({ type }) => type === 'access')
  }

  denialOf(memory: RuleTarget): Rule | undefined {
    return this.denials.find((rule) => this.#terms.rulebook.applies(rule, memory))
  }

  /** By the memory's own fields. What it cites is for `admitted` to look up. */
  admits(memory: RuleTarget): boolean {
    const { objections, rulebook } = this.#terms
    if (objections.some((rule) => rulebook.applies(rule, memory))) return false
    return this.byRole(memory) || this.grantFor(memory) !== undefined
  }

  byRole(shelf: Readers): boolean {
    return this.#terms.byRole && reaches(this.reach, shelf)
  }

  grantFor(memory: RuleTarget): StoredAccessRule | undefined {
    return this.#grantsOn(memory).find((grant) => this.#terms.rulebook.applies(grant, memory))
  }

  /** Undefined if nothing on the shelf may be read. */
  filterFor(shelf: Readers): ShelfFilter | undefined {
    const selectors = (rules: readonly Rule[]) => rules.map(({ memories }) => memories)
    const without = selectors(this.#terms.objections.filter((rule) => bearsOn(rule, shelf)))
    if (without.some(isBroad)) return undefined
    const only = selectors(this.#grantsOn(shelf))
    if (this.byRole(shelf) || only.some(isBroad)) return { without }
    return only.length > 0 ? { only, without } : undefined
  }

  /** A grant opens private memories only if it asks for them, and other scopes only if it shares. */
  #grantsOn(shelf: Readers): StoredAccessRule[] {
    const isInScope = reaches({ ...this.reach, private: true }, shelf)
    return this.#terms.grants.filter(
      (grant) =>
        bearsOn(grant, shelf) &&
        (!shelf.private || grant.memories.private === true) &&
        (isInScope || grant.sharedWith !== undefined),
    )
  }
}

function sharedBy(grants: readonly StoredAccessRule[]): LocalScope[] {
  return grants.filter(({ sharedWith }) => sharedWith).map(({ scope }) => scope)
}
