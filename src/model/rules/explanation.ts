import { isBeyondUser, reachOf, undroppable } from '../identity.ts'
import { isWithin, reaches } from '../scope.ts'
import type { Access } from './access.ts'
import { type Action, inWords, type Rule } from './rule.ts'
import type { RuleTarget } from './selector.ts'

export const DECIDERS = ['rule', 'role', 'scope', 'trust', 'default'] as const

export interface AccessDecision {
  allowed: boolean
  decidedBy: (typeof DECIDERS)[number]
  rule?: Rule
  reason: string
}

/**
 * Whether a caller may do something to a memory, and which rule, role or scope decides that. `ofEvidence` is a rule
 * that denies the caller a memory that this memory cites.
 */
export function decide(
  access: Access,
  action: Action,
  memory: RuleTarget,
  ofEvidence?: Rule,
): AccessDecision {
  if (ofEvidence && action !== 'erase')
    return {
      ...byRule(ofEvidence),
      reason: `It cites a memory that ${inWords(ofEvidence)} denies.`,
    }
  if (action === 'read') return decideRead(access, memory)
  const { caller } = access
  const objection = access.objectionTo(action, memory)
  if (objection) return byRule(objection)
  const unreached = obstacleTo(access, action, memory)
  if (unreached) return unreached
  if (caller.permissions.includes(action)) return byRole(access, action)
  const grant = access.firstOn(access.grants(action), memory)
  return grant ? byRule(grant) : byDefault(access, action)
}

/** Changing a memory requires read access to it. Creating one needs only a valid scope, and erasing needs only reach. */
function obstacleTo(
  access: Access,
  action: Action,
  memory: RuleTarget,
): AccessDecision | undefined {
  const { caller } = access
  if (
    action === 'write' &&
    undroppable(caller, memory.scope) &&
    isWithin(caller.scope, memory.scope)
  )
    return {
      ...OUTSIDE,
      reason: "The memory's scope is wider than the caller may write to.",
    }
  if (
    memory.id !== undefined &&
    isBeyondUser(caller, memory) &&
    isWithin(caller.scope, memory.scope)
  )
    return { ...OUTSIDE, reason: "The memory also applies to other users than the caller's." }
  if (action === 'write' && memory.id === undefined)
    return isWithin(caller.scope, memory.scope) ? undefined : OUTSIDE
  if (action === 'erase')
    return reaches({ ...reachOf(caller), private: true }, memory) ? undefined : OUTSIDE
  const sight = decideRead(access, memory, { shared: false })
  return sight.allowed ? undefined : sight
}

function decideRead(
  access: Access,
  memory: RuleTarget,
  options?: { shared: boolean },
): AccessDecision {
  const objection = access.objectionTo('read', memory)
  if (objection) return byRule(objection)
  const clearance = access.clearance(options)
  if (clearance.byRole(memory)) return byRole(access, 'read')
  const grant = clearance.grantFor(memory)
  if (grant) return byRule(grant)
  if (!reaches({ ...clearance.reach, private: true }, memory)) return OUTSIDE
  return byDefault(access, memory.private ? 'read private memories' : 'read')
}

const OUTSIDE: AccessDecision = {
  allowed: false,
  decidedBy: 'scope',
  reason: "The memory is outside the caller's scope.",
}

function byRule(rule: Rule): AccessDecision {
  const allowed = rule.type === 'access' && rule.effect === 'allow'
  const reason = `It is ${allowed ? 'allowed' : 'forbidden'} by ${inWords(rule)}.`
  return { allowed, decidedBy: 'rule', rule, reason }
}

function byRole({ caller }: Access, action: Action): AccessDecision {
  const reason = `The role ${caller.role} may ${action}, and no rule forbids it.`
  return { allowed: true, decidedBy: 'role', reason }
}

function byDefault({ caller }: Access, deed: string): AccessDecision {
  const reason = `The role ${caller.role} may not ${deed}, and no rule allows it.`
  return { allowed: false, decidedBy: 'default', reason }
}
