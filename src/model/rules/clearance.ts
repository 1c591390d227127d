import { isCompatible, type LocalScope, type Reach, reaches } from '../scope.ts'
import type { Rule, StoredAccessRule } from './rule.ts'
import type { Rulebook } from './rulebook.ts'
import { bearsOn, isBroad, type Readers, type RuleTarget, type ShelfFilter } from './selector.ts'

interface Terms {
  reach: Reach
  /** Whether the caller's role may read what is in reach. If not, reading needs a grant. */
  byRole: boolean
  grants: readonly StoredAccessRule[]
  objections: readonly Rule[]
  rulebook: Rulebook
}

/** Decides which memories one request may read, either one by one or for a whole shelf. */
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

  /** Whether no rule is relevant, so that the role and the reach alone decide. */
  get isPlain(): boolean {
    const { byRole, grants, objections } = this.#terms
    return byRole && grants.length + objections.length === 0
  }

  /** The scopes whose memories are shared with the caller. */
  get shared(): LocalScope[] {
    return sharedBy(this.#terms.grants)
  }

  /** The ids of restricted memories that may be on these shelves. They are excluded whatever the shelf filter says. */
  restrictedOn(shelves: ReadonlySet<number>): string[] {
    return this.#terms.objections.flatMap((rule) =>
      rule.type === 'restriction' && rule.shelves.some((id) => shelves.has(id)) ? rule.ids : [],
    )
  }

  /** The access rules that may deny the caller a memory, and thereby also the memories that cite it. */
  get denials(): Rule[] {
    return this.#terms.objections.filter(({ type }) => type === 'access')
  }

  denialOf(memory: RuleTarget): Rule | undefined {
    return this.denials.find((rule) => this.#terms.rulebook.applies(rule, memory))
  }

  /** Checks only the memory's own fields. `admitted` also checks the memories that it cites. */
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

  /** A grant covers private memories only if it selects them, and other scopes only if it has `sharedWith`. */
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
