import type { LocalScope } from '../../model/scope.ts'
import type { Whose } from '../../storage/learning/signals.ts'
import type { Call } from '../gate/call.ts'

/** Whose taste a scope has: its user's, by a keyed hash. The scopes with no user share one. */
export function learnerOf({ keys, caller }: Call, { user }: LocalScope): string {
  return keys.hashScope(caller.tenant, { user }).user ?? ''
}

/** The feedback that an owner administers: that of its user and project, where it has them. */
export function overseenBy(call: Call): Whose {
  const { user, project } = call.caller.scope
  return { learner: user === undefined ? undefined : learnerOf(call, { user }), project }
}

export function giverOf({ keys, caller }: Call, actor: string): string {
  return keys.hashScope(caller.tenant, { agent: actor }).agent ?? ''
}
