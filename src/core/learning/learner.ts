import type { LocalScope } from '../../model/scope.ts'
import type { Whose } from '../../storage/learning/signals.ts'
import type { Call } from '../gate/call.ts'

/** A scope's learner id: a keyed hash of its user. All scopes without a user share one learner. */
export function learnerOf({ keys, caller }: Call, { user }: LocalScope): string {
  return keys.hashScope(caller.tenant, { user }).user ?? ''
}

/** The feedback that an owner administers: limited to the owner's user and project, if its scope has them. */
export function overseenBy(call: Call): Whose {
  const { user, project } = call.caller.scope
  return { learner: user === undefined ? undefined : learnerOf(call, { user }), project }
}

export function giverOf({ keys, caller }: Call, actor: string): string {
  return keys.hashScope(caller.tenant, { agent: actor }).agent ?? ''
}
