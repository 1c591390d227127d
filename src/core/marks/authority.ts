import { AsknownError } from '../../model/errors.ts'
import { type Caller, isBeyondUser, undroppable } from '../../model/identity.ts'
import type { Change } from '../../model/marks/marks.ts'
import { type Outline, sourceOf } from '../../model/memory/memory.ts'
import { isStronger, type Origin } from '../../model/origin.ts'
import type { Access } from '../../model/rules/access.ts'

/** The strongest origin that the caller may write with. */
export function authorityOf({ origins }: Caller): Origin {
  return origins[0] ?? 'external'
}

/** Throws unless the rules allow the change, and the caller could write in the memory's scope, which may be wider. */
export function expectChangeable(access: Access, memory: Outline): void {
  const { caller } = access
  const { id, scope } = memory
  access.expect('write', memory)
  const dropped = undroppable(caller, scope)
  if (dropped)
    throw new AsknownError(
      'FORBIDDEN',
      `Memory ${id} applies beyond this ${dropped}, so the role ${caller.role} may not change it from ` +
        'here. Save what is true here as a separate memory, or ask an owner.',
    )
  expectOwnUser(caller, memory)
}

/** A handle for one user may not change or erase a memory that belongs to other users. */
export function expectOwnUser(
  caller: Caller,
  memory: Pick<Outline, 'id' | 'scope' | 'writtenFrom'>,
): void {
  if (!isBeyondUser(caller, memory)) return
  throw new AsknownError(
    'FORBIDDEN',
    `Memory ${memory.id} applies to other users, and was not written from this handle's ` +
      'scope. Change or erase it from a handle with no user.',
  )
}

/** Whether a change made with `origin` is a challenge, which waits for review. Throws if the change is forbidden. */
export function isChallenge(
  access: Access,
  origin: Origin,
  change: Change,
  target: Outline,
): boolean {
  const { caller } = access
  expectChangeable(access, target)
  if (caller.oversees) return false
  // A template, a verdict, an episode or a procedure has an owner's authority, whatever its origin.
  if (isStronger(target.origin, origin) || (target.form && !sourceOf(target))) return true
  if (change === 'replace' || target.actor === caller.actor) return false
  throw new AsknownError(
    'FORBIDDEN',
    `Another actor wrote memory ${target.id}, and an agent retracts and corrects only its own. ` +
      'Save what is true now, with replaces set to that id.',
  )
}
